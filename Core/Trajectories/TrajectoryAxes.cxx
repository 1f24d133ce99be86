#include "Core/Trajectories/TrajectoryAxes.h"

#include <regex>
#include "Core/Base/Words.h"

#include "Core/Base/Calendar.h"

namespace sluice {
namespace {

std::string UnitsOfSize(double size, const char* base, const char* hundred, const char* thousand) {
  if (size <= 0) return {};
  return size == 1 ? base : size == 100 ? hundred : size == 1000 ? thousand : Text(size, " ", base);
}

TrajectoryVariable Position(const char* name, const char* standard_name, std::string units,
                            const char* axis) {
  return {name,
          ScalarType::kFloat64,
          TrajectoryVariable::Shape::kBoth,
          {{"standard_name", standard_name}, {"units", std::move(units)}, {"axis", axis}}};
}

}  // namespace

TrajectoryClock::TrajectoryClock(const TimeUnits& given) {
  variable_.attributes = {{"standard_name", "time"}, {"axis", "T"}};
  const std::string origin = given.Origin();
  const bool is_plain =
      std::regex_match(origin,
                       std::regex(R"((1[7-9]|2[01])\d\d-\d\d-\d\d([ T]\d\d:\d\d:\d\d)?)")) &&
      IsIsoDate(origin.substr(0, 10), given.calendar);
  const TimeUnits written{Text("seconds since ", is_plain ? origin : "1970-01-01"), given.calendar};
  const auto zero = origin.empty() ? std::nullopt : ConvertTime(0, given, written);
  if (zero && given.Seconds()) {
    origin_ = *zero;
    seconds_ = *given.Seconds();
    variable_.attributes.insert(
        variable_.attributes.end(),
        {{"units", written.units},
         {"calendar", given.calendar.empty() ? "standard" : given.calendar}});
  } else if (given.units != kUnknownTimeUnit) {
    // A reader would refuse the file for an origin that it cannot use.
    variable_.attributes.emplace_back(origin.empty() ? "units" : "long_name", given.units);
  }
}

// A time in days or hours that is a whole second but for its rounding becomes that.
double TrajectoryClock::Of(double time) const {
  const double seconds = origin_ + time * seconds_;
  const double rounding =
      1e-6 + 8 * std::numeric_limits<double>::epsilon() * std::abs(time * seconds_);
  return seconds_ > 1 && std::abs(seconds - std::round(seconds)) <= rounding ? std::round(seconds)
                                                                             : seconds;
}

std::vector<TrajectoryVariable> PositionVariables(const Conventions& conventions, bool is_on_map) {
  const bool is_globe = conventions.IsGeographic();
  const std::string length = UnitsOfSize(conventions.meters_per_length_unit, "m", "100 m", "km");
  const std::array angles{Position("lon", "longitude", "degrees_east", is_on_map ? "" : "X"),
                          Position("lat", "latitude", "degrees_north", is_on_map ? "" : "Y")};
  std::vector<TrajectoryVariable> all(angles.begin(), angles.end());
  if (is_on_map && is_globe) {
    all = {Position("x", "grid_longitude", "degrees", "X"),
           Position("y", "grid_latitude", "degrees", "Y")};
  } else if (!is_globe) {
    all = {Position("x", is_on_map ? "projection_x_coordinate" : "", length, "X"),
           Position("y", is_on_map ? "projection_y_coordinate" : "", length, "Y")};
  }
  const bool has_length =
      is_globe || conventions.meters_per_length_unit > 0 || conventions.vertical_unit > 0;
  const bool is_pressure = conventions.MetersPerUnitOfZ() == 0;
  all.push_back(Position("z", "",
                         is_pressure ? UnitsOfSize(conventions.vertical_unit, "Pa", "hPa", "kPa")
                                     : UnitsOfSize(has_length ? conventions.MetersPerUnitOfZ() : 0,
                                                   "m", "100 m", "km"),
                         "Z"));
  all.back().attributes.insert(
      all.back().attributes.end(),
      {{"positive", "up"}, {"long_name", is_pressure ? "minus the pressure" : "z"}});
  if (is_on_map) all.insert(all.end(), angles.begin(), angles.end());
  return all;
}

Attributes FateAttributes() {
  return {{"long_name", "fate of the particle"},
          {"flag_values", std::vector{1, 3, 4, 5, 6, 7, 8, 9, 10, 11}},
          {"flag_meanings",
           "left_the_domain could_not_advance reached_the_length reached_the_step_limit stagnated "
           "reached_the_duration reached_the_end_of_the_data met_missing_data started_outside "
           "reached_the_destination"}};
}

std::string FreeVariableName(std::string name, std::span<const TrajectoryVariable> taken) {
  constexpr size_t kLongest = 200;
  const auto is_plain = [](unsigned char letter) {
    return letter >= 128 || std::isalnum(letter) != 0;
  };
  name = Shortened(name, kLongest);
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter == '/' || letter < ' ' || letter == 127; },
      '_');
  if (name.empty() || !is_plain(name[0])) name.insert(0, "v");
  while (name.ends_with(' ') || name == "trajectory" || name == "obs" ||
         std::ranges::count(taken, name, &TrajectoryVariable::name) > 0)
    name += '_';
  return name;
}

}  // namespace sluice
