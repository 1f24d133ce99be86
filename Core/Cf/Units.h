// The units of length, time, pressure and speed that files have, in their usual spellings.
#pragma once

#include <array>
#include <optional>
#include <string>

namespace sluice {

// The powers of length, time and pressure.
using Dimension = std::array<int, 3>;
inline constexpr Dimension kPureNumber{0, 0, 0};
inline constexpr Dimension kLength{1, 0, 0};
inline constexpr Dimension kDuration{0, 1, 0};
inline constexpr Dimension kPressure{0, 0, 1};
inline constexpr Dimension kSpeed{1, -1, 0};
inline constexpr Dimension kPressureRate{0, -1, 1};

struct Unit {
  double in_si = 1;
  Dimension dimension = kPureNumber;
};

// As in "m s-1", "cm/s", "Pa s**-1" or "30 days". No text is a pure number. Nothing if it is
// unknown.
std::optional<Unit> ParseUnit(std::string_view text);

}  // namespace sluice
