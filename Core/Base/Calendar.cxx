#include "Core/Base/Calendar.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <regex>

#include "Core/Base/Words.h"

namespace sluice {
namespace {

using Triple = std::array<double, 3>;

// Up to three numbers, none negative; the rest keep their values.
bool ParseTriple(std::string_view text, std::string_view separator, Triple& numbers) {
  const std::vector<std::string> parts = SplitWords(text, separator);
  for (size_t at = 0; at < parts.size(); ++at) {
    const double number = ParseNumber(parts[at]).value_or(-1);
    if (at == 3 || !(number >= 0 && number < 1e8)) return false;
    numbers[at] = number;
  }
  return true;
}

// Years start in March here, so that a leap day is their last.
double DaysTo(const Triple& date, const std::string& calendar) {
  const auto [year, month, day] = date;
  if (calendar == "360_day") return 360 * year + 30 * month + day;
  const double years = year - (month < 3 ? 1 : 0);
  const double days = 365 * years + std::floor((153 * std::fmod(month + 9, 12) + 2) / 5) + day;
  if (calendar == "noleap" || calendar == "365_day") return days;
  if (calendar == "all_leap" || calendar == "366_day") return days + years;
  const double julian = days + std::floor(years / 4);
  if (calendar == "julian" || (calendar != "proleptic_gregorian" && date < Triple{1582, 10, 15}))
    return julian;
  return julian - std::floor(years / 100) + std::floor(years / 400) + 2;
}

}  // namespace

std::string CalendarFamily(std::string_view calendar) {
  const std::string name = Lowered(Trimmed(calendar));
  if (name.empty() || name == "gregorian" || name == "proleptic_gregorian" || name == "julian")
    return "standard";
  return name == "365_day" ? "noleap" : name == "366_day" ? "all_leap" : name;
}

std::optional<double> SecondsToDate(std::string_view date, std::string_view calendar) {
  const std::string family = CalendarFamily(calendar);
  if (family != "standard" && family != "noleap" && family != "all_leap" && family != "360_day")
    return {};
  std::string text = Lowered(Trimmed(date));
  for (const std::string_view zone : {"utc", "gmt", "z"}) {
    if (text.ends_with(zone)) text.resize(text.size() - zone.size());
  }
  std::ranges::replace(text, '/', '-');
  std::ranges::replace(text, '_', ' ');
  const size_t day_end = std::min(text.find_first_of(" t"), text.size());
  const size_t zone_start = std::min(text.find_first_of("+-", day_end), text.size());
  const std::vector<std::string> clocks =
      SplitWords(text.substr(day_end, zone_start - day_end), " t");
  Triple day{-1, 1, 1};
  Triple clock{};
  Triple zone{};
  if (!ParseTriple(text.substr(0, day_end), "-", day) || clocks.size() > 2 ||
      (!clocks.empty() && !ParseTriple(clocks[0], ":", clock)) ||
      !ParseTriple(
          clocks.size() == 2 ? clocks[1] : text.substr(std::min(zone_start + 1, text.size())), ":",
          zone)) {
    return {};
  }
  if (day[0] > 1e5)
    day = {std::floor(day[0] / 1e4), std::fmod(std::floor(day[0] / 100), 100),
           std::fmod(day[0], 100)};
  if (!clocks.empty() && clocks[0].find(':') == std::string::npos && clocks[0].size() >= 4) {
    const double digits = clocks[0].size() == 4 ? 100 * clock[0] : clock[0];
    clock = {std::floor(digits / 1e4), std::fmod(std::floor(digits / 100), 100),
             std::fmod(digits, 100)};
  }
  if (zone[0] > 24) zone = {std::floor(zone[0] / 100), std::fmod(zone[0], 100)};
  if (day[0] < 0 || day[1] < 1 || day[1] > 12 || day[2] < 1 || day[2] > 31 || clock[0] > 24)
    return {};
  const std::string name = Lowered(Trimmed(calendar));
  // The historical calendars go from the year -1 to the year 1, and the others have a year 0.
  const bool has_year_zero = family != "standard" || name == "proleptic_gregorian";
  if (text.starts_with('-')) day[0] = (has_year_zero || day[0] == 0 ? 0 : 1) - day[0];
  const double east = (text[zone_start] == '-' ? -1 : 1) * (3600 * zone[0] + 60 * zone[1]);
  return 86400 * DaysTo(day, name) + 3600 * clock[0] + 60 * clock[1] + clock[2] - east;
}

bool IsIsoDate(const std::string& date, std::string_view calendar) {
  constexpr size_t kLongest = 64;
  const std::regex form(
      R"((-?\d{4,5})(?:-(\d\d?)(?:-(\d\d?))?|(\d\d)(\d\d))?)"
      R"((?:[T _]\d\d?(?::?[0-5]\d(?::?[0-5]\d(?:\.\d+)?)?)? ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)?)?)");
  std::smatch parts;
  if (date.size() > kLongest || !std::regex_match(date, parts, form) ||
      !SecondsToDate(date, calendar))
    return false;
  const auto number = [&](int part, int compact) {
    return ParseNumber(parts.str(part) + parts.str(compact)).value_or(1);
  };
  const double year = std::abs(ParseNumber(parts.str(1)).value_or(0));
  const double month = number(2, 4);
  const std::string name = Lowered(Trimmed(calendar));
  return DaysTo({year, month, number(3, 5)}, name) <
         DaysTo({year + (month == 12 ? 1 : 0), std::fmod(month, 12) + 1, 1}, name);
}

}  // namespace sluice
