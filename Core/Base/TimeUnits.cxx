#include "Core/Base/TimeUnits.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "Core/Base/Calendar.h"
#include "Core/Base/Units.h"
#include "Core/Base/Words.h"

namespace sluice {
namespace {

constexpr double kDaySeconds = 86400;

std::pair<std::string, std::string> SplitAtOrigin(std::string_view units) {
  const std::string text = Lowered(Trimmed(units));
  if (text == "mjd" || text.starts_with("modified julian da")) return {"days", "1858-11-17"};
  for (const std::string_view word : {" since ", " after ", " from ", " ref ", "@"}) {
    const size_t at = text.find(word);
    if (at == std::string::npos) continue;
    return {std::string(Trimmed(Trimmed(units).substr(0, at))),
            std::string(Trimmed(Trimmed(units).substr(at + word.size())))};
  }
  return {std::string(Trimmed(units)), ""};
}

// How many of year, month, day, hour, minute and second the digits hold; 0 if they are no date.
int DatePartsOf(std::string_view units) {
  std::string format = Lowered(Trimmed(units));
  if (const size_t as = format.find(" as "); as != std::string::npos) format.erase(0, as + 4);
  if (format.ends_with(".%f")) format.resize(format.size() - 3);
  const int size = static_cast<int>(format.size());
  if (size % 2 != 0) return 0;
  if (std::string_view("%y%m%d%h%m%s").starts_with(format)) return size / 2;
  return size >= 4 && std::string_view("yyyymmddhhmmss").starts_with(format) ? size / 2 - 1 : 0;
}

}  // namespace

std::string TimeUnits::Unit() const { return SplitAtOrigin(units).first; }
std::string TimeUnits::Origin() const { return SplitAtOrigin(units).second; }

std::optional<double> TimeUnits::Seconds() const {
  std::string name = Lowered(Unit());
  if (name.ends_with('s')) name.pop_back();
  const std::string family = CalendarFamily(calendar);
  if (name == "julian day" || name == "julian_day") return kDaySeconds;
  if (name == "month" && family == "360_day") return 30 * kDaySeconds;
  for (const auto& [fixed, days] :
       {std::pair("360_day", 360), {"noleap", 365}, {"all_leap", 366}}) {
    if (name == "year" && family == fixed) return days * kDaySeconds;
  }
  const auto unit = ParseUnit(Unit());
  return unit && unit->dimension == kDuration ? std::optional(unit->in_si) : std::nullopt;
}

std::optional<double> ConvertTime(double time, const TimeUnits& from, const TimeUnits& to) {
  if (from.units == to.units && from.calendar == to.calendar) return time;
  if (CalendarFamily(from.calendar) != CalendarFamily(to.calendar)) return std::nullopt;
  double shift = 0;
  if (from.Origin() != to.Origin() || (from.calendar != to.calendar && !from.Origin().empty())) {
    const auto own = SecondsToDate(from.Origin(), from.calendar);
    const auto other = SecondsToDate(to.Origin(), to.calendar);
    if (!own || !other) return std::nullopt;
    shift = *own - *other;
  }
  if (shift == 0 && from.Unit() == to.Unit()) return time;
  const auto own = from.Seconds();
  const auto other = to.Seconds();
  if (!own || !other) return std::nullopt;
  if (shift == 0 && *own == *other) return time;
  // A Julian day is good to some microseconds only, and is most likely meant as a whole second.
  const double seconds = time * *own + shift;
  const double rounding = 2 * std::numeric_limits<double>::epsilon() * std::abs(time * *own);
  return (std::abs(seconds - std::round(seconds)) <= rounding ? std::round(seconds) : seconds) /
         *other;
}

bool IsDateFormat(std::string_view units) { return DatePartsOf(units) > 0; }

std::optional<double> DaysOfDate(double digits, const TimeUnits& format) {
  const int count = DatePartsOf(format.units);
  if (count == 0 || !(digits >= 0 && digits < 1e15)) return std::nullopt;
  std::array<int64_t, 6> parts{0, 1, 1, 0, 0, 0};
  auto rest = static_cast<int64_t>(digits);
  for (int at = count - 1; at > 0; --at, rest /= 100) parts[at] = rest % 100;
  parts[0] = rest;
  const auto start_of = [&](int64_t year, int64_t month) {
    return SecondsToDate(
        Text(year, "-", month, "-", parts[2], " ", parts[3], ":", parts[4], ":", parts[5]),
        format.calendar);
  };
  const auto start = start_of(parts[0], parts[1]);
  const auto origin = SecondsToDate(TimeUnits{kDateUnits}.Origin(), format.calendar);
  if (!start || !origin) return std::nullopt;
  // The fraction is of the date's last part, such as its day.
  const auto until = [&](int64_t year, int64_t month) {
    return start_of(year, month).value_or(*start) - *start;
  };
  const std::array<double, 6> lengths{until(parts[0] + 1, parts[1]),
                                      until(parts[0] + parts[1] / 12, parts[1] % 12 + 1),
                                      kDaySeconds,
                                      3600,
                                      60,
                                      1};
  const double seconds = (digits - std::floor(digits)) * lengths[count - 1];
  // So many digits leave the fraction good to about a millisecond.
  const bool is_whole = std::abs(seconds - std::round(seconds)) < 2e-3;
  return (*start - *origin + (is_whole ? std::round(seconds) : seconds)) / kDaySeconds;
}

}  // namespace sluice
