// What a step's field data says of its time's unit, origin and calendar.
#pragma once

#include "Core/Base/TimeUnits.h"
#include "Core/Paging/PagedField.h"

namespace sluice {

// Empty and zero say nothing.
struct StatedTimes {
  TimeUnits cf;
  double seconds = 0;  // In one unit.

  [[nodiscard]] bool Empty() const { return cf.units.empty() && seconds == 0; }
};

StatedTimes TimesStatedIn(const std::vector<FieldValue>& field_data);
// Replaces the values in `to` that state the time's unit, origin and calendar with those in `from`.
void CopyStatedTimes(const std::vector<FieldValue>& from, std::vector<FieldValue>& to);

// Converts the input's time to the unit and origin of the data set at `path`. Throws Error if it
// cannot be converted.
double InStoredTerms(double time, StatedTimes given, StatedTimes stored, const std::string& path);

}  // namespace sluice
