#include "Core/Pipeline/StartDate.h"

#include <vtkCompositeDataSet.h>
#include <vtkDataSet.h>

#include "Core/Base/Calendar.h"
#include "Core/Base/Words.h"
#include "Core/Grid/Times.h"
#include "Core/Pipeline/PagedHandle.h"
#include "Core/Pipeline/VtkFieldData.h"

namespace sluice {

TimeUnits TimeUnitsOf(const PagedHandle* paged, vtkDataObject* data) {
  TimeUnits units;
  const auto take = [&](const std::vector<FieldValue>& field_data) {
    for (const FieldValue& value : field_data) {
      if (value.strings.empty()) continue;
      if (value.info.name == "time_units") units.units = value.strings[0];
      if (value.info.name == "time_calendar") units.calendar = value.strings[0];
    }
  };
  if (paged != nullptr && paged->field()) {
    take(paged->field()->FieldDataAt(0));
  } else if (data != nullptr) {
    take(ReadFieldData(data->GetFieldData()));
    for (vtkDataSet* leaf : vtkCompositeDataSet::GetDataSets(data)) {
      if (units.units.empty()) take(ReadFieldData(leaf->GetFieldData()));
    }
  }
  return units;
}

double OffsetOfStart(const StartRequest& request, std::span<const double> times,
                     const TimeUnits& units) {
  const std::string date(Trimmed(request.date));
  if (date.empty()) return request.offset;
  if (request.offset != 0) throw Error("StartDate and StartOffset are both set. Clear one.");
  if (units.Origin().empty() || times.empty()) {
    throw Error("StartDate needs times that count from a date, and the input's are in ",
                units.units.empty() ? "no stated units" : Quoted(units.units),
                ". Set StartOffset, or Units on the in-place reader, as in [\"time\", \"days ",
                "since 2000-01-01\"].");
  }
  if (!IsIsoDate(date, units.calendar)) {
    throw Error("StartDate is ", Quoted(date), ", which is no date of the ",
                units.calendar.empty() ? "standard" : units.calendar,
                " calendar. Write it as 2020-03-01 or 2020-03-01T06:00:00.");
  }
  const auto time = ConvertTime(0, {Text("seconds since ", date), units.calendar}, units);
  if (!time) {
    throw Error("StartDate cannot be put in the input's ", Quoted(units.units),
                ". Set StartOffset.");
  }
  const double start = SnapToStoredTime(times, *time);
  if (!request.may_be_outside && times.size() > 1 &&
      (start < times.front() || start > times.back())) {
    throw Error("StartDate is ", Quoted(date), ", at time ", start, ", but the data runs from ",
                times.front(), " to ", times.back(), " ", units.units, ".");
  }
  return request.direction > 0 ? start - times.front() : times.back() - start;
}

}  // namespace sluice
