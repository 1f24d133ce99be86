/**
 * @class vtkSluicePathlines
 * @brief Traces particles through the field as it changes.
 *
 * The outputs cover all of time, so they advertise no time steps, unless Live is on.
 */
#ifndef vtkSluicePathlines_h
#define vtkSluicePathlines_h

#include "vtkSluiceCurveTracer.h"

class VTKSLUICEFILTERS_EXPORT vtkSluicePathlines : public vtkSluiceCurveTracer
{
public:
  static vtkSluicePathlines* New();
  vtkTypeMacro(vtkSluicePathlines, vtkSluiceCurveTracer);

  vtkSluicePathlines(const vtkSluicePathlines&) = delete;
  void operator=(const vtkSluicePathlines&) = delete;

  /// The first release is this long after the first time, or before the last going backward.
  vtkSetMacro(StartOffset, double);
  vtkGetMacro(StartOffset, double);

  /// In place of StartOffset: ISO 8601 text, in the data's calendar.
  vtkSetStdStringFromCharMacro(StartDate);
  vtkGetCharFromStdStringMacro(StartDate);

  /// How many particles each seed releases.
  vtkSetMacro(ReleaseCount, int);
  vtkGetMacro(ReleaseCount, int);

  /// The time between releases; 0 spreads them evenly over the rest of the data.
  vtkSetMacro(ReleaseInterval, double);
  vtkGetMacro(ReleaseInterval, double);

protected:
  vtkSluicePathlines() = default;
  ~vtkSluicePathlines() override = default;

  void Advertise(vtkInformation* output) override;
  void Trace(sluice::TraceRequest& request) override;
  void TraceLive(sluice::TraceRequest& request) override;

private:
  void TraceThroughPeriods(sluice::TraceRequest& request, double start, int direction);

  double StartOffset = 0;
  std::string StartDate;
  int ReleaseCount = 1;
  double ReleaseInterval = 0;
};

#endif
