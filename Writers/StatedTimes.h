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
// Puts the values that state them in `from` in place of those in `to`.
void CopyStatedTimes(const std::vector<FieldValue>& from, std::vector<FieldValue>& to);

// The input's time in the terms of the data set at `path`. Throws Error if there is no such thing.
double InStoredTerms(double time, StatedTimes given, StatedTimes stored, const std::string& path);

}  // namespace sluice
