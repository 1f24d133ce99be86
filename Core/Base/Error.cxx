#include "Core/Base/Error.h"

#include <array>
#include <charconv>
#include <cmath>

namespace sluice {

std::string ToText(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

std::string Rounded(double value) {
  std::array<char, 32> digits{};
  char* first = digits.data();
  return {first,
          std::to_chars(first, first + digits.size(), value, std::chars_format::general, 4).ptr};
}

void CheckNotNegative(double value, std::string_view property) {
  if (std::isfinite(value) && value >= 0) return;
  throw Error(property, " is ", value, "; it must be finite and not negative.");
}

}  // namespace sluice
