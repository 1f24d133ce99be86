#include "Core/Base/Error.h"

#include <array>
#include <charconv>
#include <cmath>

namespace sluice {

std::string ToText(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

void CheckNotNegative(double value, std::string_view property) {
  if (std::isfinite(value) && value >= 0) return;
  throw Error(property, " is ", value, "; it must be finite and not negative.");
}

}  // namespace sluice
