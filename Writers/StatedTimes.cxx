#include "Writers/StatedTimes.h"

namespace sluice {
namespace {

constexpr std::string_view kUnitsName = "time_units";
constexpr std::string_view kCalendarName = "time_calendar";
constexpr std::string_view kSecondsName = "SluiceSecondsPerTimeUnit";

bool StatesTimes(const FieldValue& value) {
  const std::string& name = value.info.name;
  return name == kUnitsName || name == kCalendarName || name == kSecondsName;
}

std::string DescribeUnits(const StatedTimes& times) {
  const auto& [units, calendar] = times.cf;
  return Text(units.empty() ? Text("units of ", times.seconds, " s") : Quoted(units),
              calendar.empty() ? "" : Text(" of the calendar ", Quoted(calendar)));
}

// Without units on both sides there is no origin to compare, and only the unit's length counts.
std::optional<double> Rescaled(double time, const StatedTimes& given, const StatedTimes& stored) {
  const auto from = given.seconds > 0 ? given.seconds : given.cf.Seconds();
  const auto to = stored.seconds > 0 ? stored.seconds : stored.cf.Seconds();
  if (!from || !to) return std::nullopt;
  return from == to ? time : time * *from / *to;
}

}  // namespace

StatedTimes TimesStatedIn(const std::vector<FieldValue>& field_data) {
  StatedTimes found;
  for (const FieldValue& value : field_data) {
    const std::string& name = value.info.name;
    if (name == kUnitsName && !value.strings.empty()) found.cf.units = value.strings[0];
    if (name == kCalendarName && !value.strings.empty()) found.cf.calendar = value.strings[0];
    if (name != kSecondsName || value.tuples.empty()) continue;
    found.seconds = WithScalarType(value.info.type, [&]<class T>(T) {
      return static_cast<double>(ByteReader(value.tuples).Value<T>());
    });
  }
  return found;
}

void CopyStatedTimes(const std::vector<FieldValue>& from, std::vector<FieldValue>& to) {
  std::erase_if(to, StatesTimes);
  std::ranges::copy_if(from, std::back_inserter(to), StatesTimes);
}

double InStoredTerms(double time, StatedTimes given, StatedTimes stored, const std::string& path) {
  if (given.Empty() || stored.Empty()) return time;
  // Stores of earlier releases, and most of VTK's readers, do not state a calendar.
  if (given.cf.calendar.empty()) given.cf.calendar = stored.cf.calendar;
  if (stored.cf.calendar.empty()) stored.cf.calendar = given.cf.calendar;
  const bool both_have_units = !given.cf.units.empty() && !stored.cf.units.empty();
  const auto converted =
      both_have_units ? ConvertTime(time, given.cf, stored.cf) : Rescaled(time, given, stored);
  if (converted) return *converted;
  throw Error(
      "Cannot add a step to ", Quoted(path), ": its times are in ", DescribeUnits(stored),
      ", and the input's in ", DescribeUnits(given),
      ", which cannot be converted. Give the input the same units, or choose another name.");
}

}  // namespace sluice
