#include "Core/Remote/ContentRange.h"

#include <algorithm>
#include <charconv>

#include "Core/Base/Words.h"

namespace sluice {
namespace {

std::optional<uint64_t> LeadingNumber(std::string_view text) {
  uint64_t number = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
  return parsed.ec == std::errc() ? std::optional(number) : std::nullopt;
}

}  // namespace

std::optional<ContentRange> ParseContentRange(std::string_view line) {
  constexpr std::string_view kName = "content-range:";
  if (Lowered(line.substr(0, kName.size())) != kName) return std::nullopt;
  const size_t first = std::min(line.find_first_of("0123456789*"), line.size());
  return {{LeadingNumber(line.substr(first)), LeadingNumber(line.substr(line.find('/') + 1))}};
}

}  // namespace sluice
