// What a field's numbers mean, beyond what its grid says.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "Core/Grid/MapPlaces.h"
#include "Core/Grid/MapScale.h"

namespace sluice {

// Files store these numbers.
enum class Coordinates : uint8_t { kAuto, kCartesian, kGeographic };

// In place of the units of times that a file gives without any.
inline constexpr const char* kUnknownTimeUnit = "unknown units";

// They come from a source's metadata or a tracer's properties. Zero, empty and kAuto mean unset.
struct Conventions {
  Coordinates coordinates = Coordinates::kAuto;
  Vec3 period{};         // Negative never wraps.
  std::string vertical;  // The point array that gives heights.
  double seconds_per_time_unit = 0;
  double meters_per_length_unit = 0;
  std::vector<double> fill_values;
  std::string time_units;        // As CF has them: "days since 1950-01-01".
  double vertical_unit = 0;      // One unit of z in metres, or in pascals, if not that of x and y.
  bool z_is_pressure = false;    // Then z is no length, and counts in no distance.
  MapScale map_scale;            // Of a projected grid, whose velocity is that on the ground.
  bool has_sea_surface = false;  // z is a height in a sea whose surface is at or near 0.
  MapPlaces map_places{};        // Of a projected or rotated grid.
  std::string time_calendar{};   // Of data in memory. A paged source has it in its field data.

  bool operator==(const Conventions&) const = default;

  // Throws Error, naming the property.
  void Check() const;
  // These conventions, with the unset ones taken from `source`. The fill values of both count.
  [[nodiscard]] Conventions Over(const Conventions& source) const;

  // Adds the fill values of `other` that do not count as missing here yet.
  void AdoptFillValues(const Conventions& other);

  [[nodiscard]] bool IsGeographic() const { return coordinates == Coordinates::kGeographic; }
  // The default is 1. Throws Error for kUnknownTimeUnit, and on the globe for a unit of no fixed
  // length.
  [[nodiscard]] double SecondsPerTimeUnit() const;
  [[nodiscard]] double MetersPerLengthUnit() const {
    return meters_per_length_unit > 0 ? meters_per_length_unit : 1;
  }
  // One unit of z in metres; 0 if z is a pressure.
  [[nodiscard]] double MetersPerUnitOfZ() const;
};

}  // namespace sluice
