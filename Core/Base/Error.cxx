#include "Core/Base/Error.h"

#include <array>
#include <charconv>

namespace sluice {

std::string ToText(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

}  // namespace sluice
