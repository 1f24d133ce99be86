#include "Core/Pipeline/StatedConventions.h"

namespace sluice {

void StateConventions(const Conventions& conventions, std::vector<FieldValue>& field_data) {
  const auto remove = [&](const char* name) {
    std::erase_if(field_data, [&](const FieldValue& value) { return value.info.name == name; });
  };
  const auto text = [&](const char* name, const std::string& value) {
    remove(name);
    if (!value.empty()) field_data.push_back({{name}, {}, true, {value}});
  };
  const auto numbers = [&](const char* name, std::span<const double> values) {
    remove(name);
    if (values.empty()) return;
    field_data.push_back({{name, Centering::kPoints, ScalarType::kFloat64}});
    Append(field_data.back().tuples, std::as_bytes(values));
  };
  const auto number = [&](const char* name, double value) {
    numbers(name, {&value, value != 0 ? 1U : 0U});
  };
  constexpr std::array kCoordinates{"", "Cartesian", "Geographic"};
  text("SluiceCoordinates", kCoordinates[static_cast<int>(conventions.coordinates)]);
  text("SluiceVerticalCoordinate", conventions.vertical);
  text("time_units", conventions.time_units);
  numbers("SluicePeriod", {conventions.period.data(), conventions.period != Vec3{} ? 3U : 0U});
  numbers("SluiceFillValues", conventions.fill_values);
  numbers("SluiceMapScale", conventions.map_scale.numbers());
  numbers("SluiceMapPlaces", conventions.map_places.numbers());
  if (!conventions.time_calendar.empty()) text("time_calendar", conventions.time_calendar);
  number("SluiceSecondsPerTimeUnit", conventions.seconds_per_time_unit);
  number("SluiceMetersPerLengthUnit", conventions.meters_per_length_unit);
  number("SluiceVerticalUnit", conventions.vertical_unit);
  number("SluiceZIsPressure", conventions.z_is_pressure ? 1 : 0);
  number("SluiceSeaSurface", conventions.has_sea_surface ? 1 : 0);
}

}  // namespace sluice
