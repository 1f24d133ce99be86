#include "Core/Grid/Conventions.h"

#include <algorithm>
#include <optional>

#include "Core/Base/Error.h"
#include "Core/Base/TimeUnits.h"
#include "Core/Grid/MissingValues.h"

namespace sluice {
namespace {

constexpr size_t kMaxFillValues = 64;

}  // namespace

void Conventions::Check() const {
  CheckNotNegative(seconds_per_time_unit, "SecondsPerTimeUnit");
  CheckNotNegative(meters_per_length_unit, "MetersPerLengthUnit");
  CheckNotNegative(vertical_unit, "VerticalUnit");
  for (const double length : period) {
    if (!std::isfinite(length)) throw Error("Period has ", length, "; it must be finite.");
  }
  if (fill_values.size() > kMaxFillValues) {
    throw Error("FillValues has ", fill_values.size(), " values; the limit is ", kMaxFillValues,
                ".");
  }
}

Conventions Conventions::Over(const Conventions& source) const {
  const auto either = []<class T>(const T& own, const T& other) {
    return own != T() ? own : other;
  };
  Conventions both{either(coordinates, source.coordinates),
                   {},
                   either(vertical, source.vertical),
                   either(seconds_per_time_unit, source.seconds_per_time_unit),
                   either(meters_per_length_unit, source.meters_per_length_unit),
                   fill_values,
                   either(time_units, source.time_units),
                   either(vertical_unit, source.vertical_unit),
                   z_is_pressure || source.z_is_pressure,
                   either(map_scale, source.map_scale),
                   has_sea_surface || source.has_sea_surface,
                   either(map_places, source.map_places),
                   either(time_calendar, source.time_calendar)};
  for (int axis = 0; axis < 3; ++axis)
    both.period[axis] = either(period[axis], source.period[axis]);
  // The source's map is a table over its own coordinates, so it does not apply to another kind.
  if (both.IsGeographic() != source.IsGeographic())
    std::tie(both.map_scale, both.map_places) = std::tie(map_scale, map_places);
  std::ranges::copy(source.fill_values, std::back_inserter(both.fill_values));
  return both;
}

double Conventions::MetersPerUnitOfZ() const {
  // No height is counted in hundreds of metres, so that unit is the hectopascal.
  constexpr double kHectopascal = 100;
  if (z_is_pressure || vertical == "air_pressure" || vertical_unit == kHectopascal) return 0;
  return vertical_unit > 0 ? vertical_unit : MetersPerLengthUnit();
}

void Conventions::AdoptFillValues(const Conventions& other) {
  for (const double fill : other.fill_values) {
    if (!MissingValues(fill_values).IsMissing(fill)) fill_values.push_back(fill);
  }
}

double Conventions::SecondsPerTimeUnit() const {
  if (seconds_per_time_unit > 0) return seconds_per_time_unit;
  if (time_units == kUnknownTimeUnit) {
    throw Error(
        "The input's times have no unit. Set SecondsPerTimeUnit, or set Units on the in-place "
        "reader, as in [\"time\", \"hours\"], with Times if the files give none.");
  }
  if (const auto seconds = TimeUnits{time_units}.Seconds()) return *seconds;
  if (time_units.empty() || !IsGeographic()) return 1;
  throw Error("The input's time is in ", Quoted(time_units),
              ", which is no fixed number of seconds. Set SecondsPerTimeUnit.");
}

}  // namespace sluice
