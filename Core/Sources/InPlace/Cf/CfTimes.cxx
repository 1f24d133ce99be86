#include "Core/Sources/InPlace/Cf/CfTimes.h"

#include "Core/Base/Calendar.h"
#include "Core/Base/Words.h"

namespace sluice {
namespace {

// What a variable says of a record's time.
enum class TimeKind : uint8_t { kValid, kPlain, kReference, kPeriod, kNone };

std::string TimeDimensionOf(const Placement& placed) {
  return placed.map.time < 0 ? "" : placed.variable->dimensions[placed.map.time];
}

TimeKind KindOfTime(const Placement& placed, const Variable& variable) {
  const std::string standard(Trimmed(variable["standard_name"].text));
  const std::string name = Lowered(variable.name);
  const TimeUnits units{placed.file->UnitsOf(variable)};
  const bool is_date = !units.Origin().empty() || IsDateFormat(units.units);
  const auto is_called = [&](std::string_view names) {
    return standard.empty() && std::ranges::count(SplitWords(names), name) > 0;
  };
  if (standard == "time" || is_called("valid_time")) return TimeKind::kValid;
  if (standard == "forecast_reference_time" ||
      (is_date && is_called("forecast_reference_time reftime ref_time init_time initial_time")))
    return TimeKind::kReference;
  if (!is_date && (standard == "forecast_period" ||
                   (is_called("forecast_period step leadtime lead_time") && units.Seconds())))
    return TimeKind::kPeriod;
  const bool is_axis =
      variable.dimensions == std::vector{variable.name} && variable.name == TimeDimensionOf(placed);
  return is_axis || (standard.empty() && is_date) || is_called("time") ? TimeKind::kPlain
                                                                       : TimeKind::kNone;
}

// Where its value for each record is. Nothing if it varies along anything but the records.
std::optional<std::pair<int64_t, int64_t>> FirstAndStride(const Placement& placed,
                                                          const Variable& variable) {
  const std::vector<std::string>& own = placed.variable->dimensions;
  int64_t first = 0;
  int64_t stride = 0;
  int64_t size = 1;
  for (size_t at = variable.shape.size(); at-- > 0; size *= variable.shape[at]) {
    const int64_t place = std::ranges::find(own, variable.dimensions[at]) - own.begin();
    if (place == placed.map.time) {
      stride = size;
    } else if (variable.shape[at] != 1) {
      if (place == std::ssize(own) || std::ranges::count(placed.map.space, place) > 0) return {};
      first += size * placed.map.fixed[place];
    }
  }
  return std::pair(first, stride);
}

// The variable's own coordinates, or else those of the file that it does not name.
std::vector<const Variable*> TimeCandidates(const Placement& placed, bool are_its_own) {
  const CfFile& file = *placed.file;
  std::vector<const Variable*> found;
  if (are_its_own) {
    std::vector<std::string> names = placed.variable->dimensions;
    std::ranges::copy(SplitWords((*placed.variable)["coordinates"].text),
                      std::back_inserter(names));
    for (const std::string& name : names) found.push_back(file.Find(name));
  } else {
    for (const Variable& other : file.variables()) {
      const bool is_named = other.name == "time" || !other["standard_name"].text.empty();
      if (other.shape.empty() ? is_named : other.dimensions == std::vector{TimeDimensionOf(placed)})
        found.push_back(&other);
    }
  }
  std::erase_if(found, [&](const Variable* other) {
    return other == nullptr || !other->is_numeric || other->Count() > kMaxPointsPerAxis ||
           !FirstAndStride(placed, *other);
  });
  return found;
}

// The time, and any period to add to it. Both may be null.
std::pair<const Variable*, const Variable*> FindTimeVariables(const Placement& placed) {
  const auto tells_apart = [&](const Variable* variable) {
    return variable != nullptr &&
           (placed.Records() <= 1 || FirstAndStride(placed, *variable)->second != 0);
  };
  std::array<const Variable*, 5> by_kind{};
  const auto& [valid, plain, reference, period, none] = by_kind;
  for (const bool are_its_own : {true, false}) {
    for (const Variable* candidate : TimeCandidates(placed, are_its_own)) {
      const Variable*& best = by_kind[static_cast<int>(KindOfTime(placed, *candidate))];
      if (best == nullptr || (!tells_apart(best) && tells_apart(candidate))) best = candidate;
    }
    if (tells_apart(valid)) return {valid, nullptr};
    // If there is a period but no reference time, the period counts from the plain time.
    const bool is_start = period != nullptr && reference == nullptr;
    if (tells_apart(plain) && !is_start && !placed.file->UnitsOf(*plain).empty())
      return {plain, nullptr};
  }
  const Variable* start = reference != nullptr ? reference : valid != nullptr ? valid : plain;
  if (start != nullptr && period != nullptr && !placed.file->UnitsOf(*start).empty() &&
      (tells_apart(start) || tells_apart(period)))
    return {start, period};
  for (const Variable* last : {reference, period, plain}) {
    if (tells_apart(last)) return {last, nullptr};
  }
  return {};
}

}  // namespace

double CfTimes::Axis::Seconds() const {
  if (const auto seconds = units.Seconds()) return *seconds;
  throw Error(Name(), " has the units ", Quoted(units.units),
              ", which are no known, fixed length of time. Set Units, as in [", Quoted(name),
              ", \"30 days\"].");
}

double CfTimes::Axis::In(const Axis& other, double time) const {
  if (const auto converted = ConvertTime(time, units, other.units)) return *converted;
  if (units.Unit() != other.units.Unit()) std::ignore = Seconds() + other.Seconds();
  const auto describe = [](const Axis& axis) {
    return Text(axis.Name(), ", in ", Quoted(axis.units.units), " of the ",
                axis.units.calendar.empty() ? "standard" : axis.units.calendar, " calendar");
  };
  throw Error(describe(*this), ", cannot be compared with ", describe(other),
              ". Set Units, or give all the times with Times.");
}

// A user's units may leave the origin to the file.
CfTimes::Axis CfTimes::Read(const Placement& placed, const Variable* variable) {
  const CfFile& file = *placed.file;
  Axis axis{&file, variable != nullptr ? variable->name : "time"};
  std::string& units = axis.units.units;
  for (const std::string& name : {std::string("time"), TimeDimensionOf(placed)}) {
    if (file.options().units.contains(name)) units = Trimmed(file.options().units.at(name));
  }
  if (variable == nullptr) return axis;
  if (!file.UnitsOf(*variable).empty()) units = file.UnitsOf(*variable);
  axis.units.calendar = Trimmed((*variable)["calendar"].text);
  const std::string origin = TimeUnits{(*variable)["units"].text}.Origin();
  if (!origin.empty() && axis.units.Origin().empty() && !IsDateFormat(units))
    units += Text(" since ", origin);

  const auto [first, stride] = *FirstAndStride(placed, *variable);
  for (int64_t record = 0; record < placed.Records(); ++record)
    axis.times.push_back(file.Values(*variable).at(first + record * stride));
  if (!IsDateFormat(units)) return axis;
  for (double& time : axis.times) {
    const auto days = DaysOfDate(time, axis.units);
    if (!days && std::isfinite(time) && file.options().times.empty()) {
      throw Error(axis.Name(), " has ", time, ", which is no date in ", Quoted(units),
                  ". Set Units, or give all the times with Times.");
    }
    time = days.value_or(kNaN);
  }
  units = kDateUnits;
  return axis;
}

// WRF and FVCOM write each record's date as text. Their numbers may have no units, or be rounded.
void CfTimes::TakeWrittenDates(const Placement& placed, Axis& axis) {
  const CfFile& file = *placed.file;
  const Variable* dates = file.Find("Times");
  if (dates == nullptr || dates->shape.size() < 2 || dates->shape[0] == 0 ||
      dates->dimensions[0] != TimeDimensionOf(placed) || file.options().units.contains(axis.name))
    return;
  const std::string letters = file.Letters(*dates);
  const size_t length = letters.size() / dates->shape[0];
  TimeUnits units = axis.units;
  std::vector<double> times;
  for (size_t first = 0; length > 0 && first < letters.size(); first += length) {
    const std::string date =
        letters.substr(first, std::min(length, letters.find('\0', first) - first));
    if (units.Origin().empty()) {
      const std::string& start = file.Global("SIMULATION_START_DATE").text;
      std::string origin = SecondsToDate(start, "") ? start : date;
      std::ranges::replace(origin, '_', ' ');
      units.units = Text("minutes since ", origin);
    }
    const auto time = ConvertTime(0, {Text("seconds since ", date), units.calendar}, units);
    if (!time) return;
    times.push_back(*time);
  }
  if (std::ssize(times) == placed.Records()) axis = {&file, axis.name, units, times};
}

CfTimes::Axis CfTimes::AxisOf(const Placement& placed) {
  if (placed.Records() > kMaxPointsPerAxis)
    throw Error(placed.Name(), " has over ", kMaxPointsPerAxis, " steps.");
  const auto [time, period] = FindTimeVariables(placed);
  Axis axis = Read(placed, time);
  if (period != nullptr) {
    const Axis later = Read(placed, period);
    for (size_t at = 0; at < axis.times.size(); ++at) {
      if (later.times[at] != 0)
        axis.times[at] += later.times[at] * later.Seconds() / axis.Seconds();
    }
  }
  TakeWrittenDates(placed, axis);
  // Programs leave the time of a steady field unwritten.
  if (axis.times.size() == 1 && std::isnan(axis.times[0])) axis.times.clear();
  return axis;
}

CfTimes::CfTimes(std::span<const Placement> all) {
  for (const Placement& placed : all) {
    Axis axis = AxisOf(placed);
    if (earliest_.file != nullptr && axis.times.empty()) continue;
    if (earliest_.times.empty() ||
        (placed.file->options().times.empty() &&
         axis.In(earliest_, std::ranges::min(axis.times)) < std::ranges::min(earliest_.times)))
      earliest_ = std::move(axis);
  }
}

RecordTimes CfTimes::Of(const Placement& placed) const {
  const Axis axis = AxisOf(placed);
  const bool are_given = !placed.file->options().times.empty();
  RecordTimes times(placed.Records());
  for (size_t at = 0; at < axis.times.size(); ++at)
    times[at] = are_given ? 0 : axis.In(earliest_, axis.times[at]);
  return times;
}

void CfTimes::Describe(bool has_velocity, bool velocity_has_units, Interpretation& found) const {
  Conventions& conventions = found.conventions;
  conventions.time_units = earliest_.units.units;
  found.calendar = earliest_.units.calendar;
  if (!has_velocity) return;
  const bool has_steps = found.times.size() > 1;
  const auto unit = ParseUnit(earliest_.units.Unit());
  if (!unit || unit->dimension != kPureNumber) {
    if (has_steps || earliest_.units.Seconds()) {
      conventions.seconds_per_time_unit = earliest_.Seconds();
      return;
    }
  }
  const bool needs_unit = has_steps && (velocity_has_units || conventions.IsGeographic());
  conventions.time_units = needs_unit ? kUnknownTimeUnit : "";
}

}  // namespace sluice
