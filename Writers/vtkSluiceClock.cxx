#include "vtkSluiceClock.h"

#include "Core/Base/Calendar.h"
#include "Core/Pipeline/FieldConventions.h"
#include "Core/Pipeline/PagedHandle.h"
#include "Core/Pipeline/StartDate.h"

#include <vtkAlgorithm.h>
#include <vtkDataObject.h>
#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluiceClock);

void vtkSluiceClock::Read(vtkAlgorithm* source)
{
  try
  {
    const sluice::PagedHandle* paged = sluice::PagedHandle::In(source->GetOutputInformation(0));
    vtkDataObject* data = source->GetOutputDataObject(0);
    const sluice::TimeUnits units = sluice::TimeUnitsOf(paged, data);
    this->Units = units.units;
    this->Calendar = units.calendar;
    const double stated = paged != nullptr && paged->field()
      ? paged->field()->catalog().conventions.seconds_per_time_unit
      : data != nullptr ? sluice::ReadConventions(data->GetFieldData()).seconds_per_time_unit
                        : 0;
    this->SecondsPerTimeUnit = stated > 0 ? stated
      : units.units.empty()               ? 0
                                          : units.Seconds().value_or(0);
  }
  catch (...)
  {
    // A tracer meets the same error, and reports it.
    this->SecondsPerTimeUnit = 0;
  }
}

double vtkSluiceClock::TimeOfDate(const char* date)
{
  if (date == nullptr || !sluice::IsIsoDate(date, this->Calendar))
  {
    return sluice::kNaN;
  }
  return sluice::ConvertTime(
    0, { sluice::Text("seconds since ", date), this->Calendar }, { this->Units, this->Calendar })
    .value_or(sluice::kNaN);
}
