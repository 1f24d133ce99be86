#include "Core/Base/Words.h"

#include <algorithm>
#include <charconv>

namespace sluice {

std::string Lowered(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lowered;
}

std::string_view Trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::vector<std::string> SplitWords(std::string_view text, std::string_view separators) {
  std::vector<std::string> words;
  for (size_t first = text.find_first_not_of(separators); first < text.size();) {
    const size_t end = text.find_first_of(separators, first);
    words.emplace_back(text.substr(first, end - first));
    first = text.find_first_not_of(separators, end);
  }
  return words;
}

std::optional<double> ParseNumber(std::string_view text) {
  std::string digits = Lowered(Trimmed(text));
  std::ranges::replace(digits, 'd', 'e');
  const char* end = digits.data() + digits.size();
  double value = 0;
  const auto [rest, failure] =
      std::from_chars(digits.data() + (digits.starts_with('+') ? 1 : 0), end, value);
  return failure == std::errc() && rest == end ? std::optional(value) : std::nullopt;
}

std::string QuotedList(const std::vector<std::string>& names) {
  constexpr size_t kMost = 12;
  std::string list;
  for (size_t at = 0; at < std::min(names.size(), kMost); ++at)
    list += Text(at > 0 ? ", " : "", Quoted(names[at]));
  if (names.size() > kMost) list += Text(" and ", names.size() - kMost, " more");
  return names.empty() ? "none" : list;
}

std::string Shortened(std::string_view text, size_t bytes) {
  while (bytes > 1 && bytes < text.size() && (text[bytes] & 0xc0) == 0x80) --bytes;
  return std::string(text.substr(0, bytes));
}

}  // namespace sluice
