// Dates in the calendars of the CF conventions, section 4.4.
#pragma once

#include <optional>
#include <string>

namespace sluice {

// Calendars whose dates can be compared have the same family. An empty name is the standard
// calendar.
std::string CalendarFamily(std::string_view calendar);

// Seconds from a moment that is fixed for the family, to a date such as "1992-10-8 15:15:42.5
// -6:00". Nothing for an unknown calendar or an impossible date.
std::optional<double> SecondsToDate(std::string_view date, std::string_view calendar);

// Whether it is a date as ISO 8601 writes them, of a day that the calendar has. Files are less
// exact, so SecondsToDate takes more.
bool IsIsoDate(const std::string& date, std::string_view calendar);

}  // namespace sluice
