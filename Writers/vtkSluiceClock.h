/**
 * @class vtkSluiceClock
 * @brief What the times of a source mean, for scripts that take dates and durations.
 */
#ifndef vtkSluiceClock_h
#define vtkSluiceClock_h

#include "vtkSluiceWritersModule.h"

#include <vtkObject.h>

#include <string>

class vtkAlgorithm;

class VTKSLUICEWRITERS_EXPORT vtkSluiceClock : public vtkObject
{
public:
  static vtkSluiceClock* New();
  vtkTypeMacro(vtkSluiceClock, vtkObject);
  vtkSluiceClock(const vtkSluiceClock&) = delete;
  void operator=(const vtkSluiceClock&) = delete;

  /// Reads the units and the calendar from a paged source whose information is up to date, or from
  /// the output of any other source. It reports no failure.
  void Read(vtkAlgorithm* source);

  /// As CF has them. Empty if the source does not say.
  const char* GetUnits() { return this->Units.c_str(); }
  const char* GetCalendar() { return this->Calendar.c_str(); }
  /// 0 if that is not known.
  vtkGetMacro(SecondsPerTimeUnit, double);

  /// The time of an ISO 8601 date. NaN if this calendar has no such date, or if the source's times
  /// do not count from a date.
  double TimeOfDate(const char* date);

protected:
  vtkSluiceClock() = default;

private:
  std::string Units;
  std::string Calendar;
  double SecondsPerTimeUnit = 0;
};

#endif
