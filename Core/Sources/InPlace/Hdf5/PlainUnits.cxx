#include "Core/Sources/InPlace/Hdf5/PlainUnits.h"

#include "Core/Base/Units.h"
#include "Core/Base/Words.h"

namespace sluice {

PlainUnits::PlainUnits(std::string path, const InPlaceOptions& options,
                       std::span<const Variable* const> arrays,
                       std::span<const Variable* const, 4> coordinates)
    : path_(std::move(path)), options_(options), time_{UnitsOf(coordinates[3])} {
  if (options.units.contains("time")) time_.units = options.units.at("time");
  if (coordinates[3] != nullptr) time_.calendar = (*coordinates[3])["calendar"].text;
  for (const Variable* array : arrays) {
    const double speed = SpeedUnitOf(array);
    has_speeds_ = has_speeds_ || speed > 0;
    if (speed == 0 || speed == 1 || options.units.contains("x") || !UnitsOf(coordinates[0]).empty())
      continue;
    throw Error(Quoted(array->name), " in ", Quoted(path_), " is in ", Quoted(UnitsOf(array)),
                R"(, but its positions have no unit. Set Units, as in ["x", "cm"].)");
  }
  for (int axis = 0; axis < 3 && has_speeds_; ++axis) {
    const std::string name(1, "xyz"[axis]);
    const std::string units =
        options.units.contains(name) ? options.units.at(name) : UnitsOf(coordinates[axis]);
    const auto unit = ParseUnit(units);
    meters_[axis] = unit && unit->dimension == kLength ? unit->in_si : 0;
    const bool is_unlike_x = axis == 1 && meters_[0] * meters_[1] > 0 && meters_[0] != meters_[1];
    if (!is_unlike_x && unit && (meters_[axis] > 0 || unit->dimension == kPureNumber)) continue;
    throw Error(name, " in ", Quoted(path_), " has the units ", Quoted(units),
                ", but plain HDF5 needs lengths, and the same for x and y. Set Units, or write the "
                "file as NetCDF.");
  }
}

std::string PlainUnits::UnitsOf(const Variable* variable) const {
  if (variable == nullptr) return {};
  if (options_.units.contains(variable->name)) return options_.units.at(variable->name);
  for (const auto& [key, value] : variable->attributes) {
    if (Lowered(key) == "units" || Lowered(key) == "unit") return value.text;
  }
  return {};
}

// In m/s, or zero if it is no speed.
double PlainUnits::SpeedUnitOf(const Variable* variable) const {
  const auto unit = ParseUnit(UnitsOf(variable));
  return unit && unit->dimension == kSpeed ? unit->in_si : 0;
}

LazyArray PlainUnits::InCommonUnits(const Variable& variable, LazyArray array) const {
  const double scale = SpeedUnitOf(&variable);
  if (scale == 0 || scale == 1) return array;
  ArrayInfo info = array.info;
  info.type = WidestOf({&array, 1});
  return Derive(info, {std::move(array)},
                [scale, count = info.components](const double* in, double* out) {
                  for (int at = 0; at < count; ++at) out[at] = scale * in[at];
                });
}

void PlainUnits::Describe(bool is_first, Interpretation& found) const {
  Conventions& conventions = found.conventions;
  if (!is_first) {
    if (!has_speeds_ || conventions.meters_per_length_unit == meters_[0]) return;
    throw Error(Quoted(path_), " has other units than the files before it. Set Units.");
  }
  conventions.time_units = time_.units;
  found.calendar = time_.calendar;
  if (!has_speeds_) return;
  conventions.meters_per_length_unit = meters_[0];
  conventions.vertical_unit = meters_[0] > 0 && meters_[2] != meters_[0] ? meters_[2] : 0;
  conventions.seconds_per_time_unit = time_.Seconds().value_or(0);
  if (!time_.Seconds()) conventions.time_units = kUnknownTimeUnit;
  found.notes.emplace_back(meters_[0] > 0 ? "Speeds are in m/s."
                                          : "Speeds are in m/s, and positions in metres.");
}

double PlainUnits::InTimeOf(const Interpretation& found, double time) const {
  const TimeUnits first{found.conventions.time_units, found.calendar};
  if (first.units == kUnknownTimeUnit && !time_.Seconds()) return time;
  if (const auto converted = ConvertTime(time, time_, first)) return *converted;
  throw Error(Quoted(path_), " has its times in ", Quoted(time_.units),
              ", which cannot be compared with ", Quoted(first.units),
              ". Set Units, or give all the times with Times.");
}

}  // namespace sluice
