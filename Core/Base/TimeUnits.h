// What the numbers on a time axis mean (CF conventions, section 4.4).
#pragma once

#include <optional>
#include <string>

namespace sluice {

struct TimeUnits {
  std::string units;     // As in "hours since 2020-01-01", or just "hours".
  std::string calendar;  // Empty is the standard one.

  // What comes before and after "since". The origin is empty if there is none.
  [[nodiscard]] std::string Unit() const;
  [[nodiscard]] std::string Origin() const;

  // The seconds in one unit. Nothing if the unit is unknown, or has no fixed length in this
  // calendar.
  [[nodiscard]] std::optional<double> Seconds() const;
};

// The same moment in other units and from another origin. It is unchanged if they are the same.
// Nothing if the two cannot be compared: their calendars differ, only one has an origin, or a unit
// or a date is unknown.
std::optional<double> ConvertTime(double time, const TimeUnits& from, const TimeUnits& to);

// ICON and CDO write a date's digits as a number, with units such as "day as %Y%m%d.%f".
bool IsDateFormat(std::string_view units);

// Converts a date that is written as digits to kDateUnits. Nothing if the digits are no date.
inline constexpr const char* kDateUnits = "days since 1970-01-01";
std::optional<double> DaysOfDate(double digits, const TimeUnits& format);

}  // namespace sluice
