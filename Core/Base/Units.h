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

// Parses what UDUNITS-2 does, as in "m s-1", "cm/s" or "30 days", and common informal spellings, as
// in "M/S", "m s^{-1}", "kn" or "mb". Empty text is a pure number. Gives nothing for a unit that is
// unknown or has an origin, for other quantities such as angles and temperatures, and for months
// and years, which have no fixed length. Thread-safe. Throws Error if UDUNITS-2 has no database.
std::optional<Unit> ParseUnit(std::string_view text);

}  // namespace sluice
