/**
 * @class vtkSluicePathTracer
 * @brief A tracer that releases particles from its seeds, and follows them through time.
 *
 * Its outputs cover all of time, so they advertise no time steps, unless Live is on.
 */
#ifndef vtkSluicePathTracer_h
#define vtkSluicePathTracer_h

#include "vtkSluiceSeededTracer.h"

namespace sluice
{
struct Interval;
}

class VTKSLUICEFILTERS_EXPORT vtkSluicePathTracer : public vtkSluiceSeededTracer
{
public:
  vtkAbstractTypeMacro(vtkSluicePathTracer, vtkSluiceSeededTracer);

  vtkSluicePathTracer(const vtkSluicePathTracer&) = delete;
  void operator=(const vtkSluicePathTracer&) = delete;

  /// The first release is this long after the first time, or before the last going backward.
  vtkSetMacro(StartOffset, double);
  vtkGetMacro(StartOffset, double);

  /// In place of StartOffset: ISO 8601 text, in the data's calendar.
  vtkSetStdStringFromCharMacro(StartDate);
  vtkGetCharFromStdStringMacro(StartDate);

  /// In place of both: an array of the seeds with the time of each. It is input array 3.
  void SetReleaseTimeArray(const char* name);

  /// How many particles each seed releases.
  vtkSetMacro(ReleaseCount, int);
  vtkGetMacro(ReleaseCount, int);

  /// The time between releases; 0 spreads them evenly over the rest of the data.
  vtkSetMacro(ReleaseInterval, double);
  vtkGetMacro(ReleaseInterval, double);

protected:
  vtkSluicePathTracer() = default;
  ~vtkSluicePathTracer() override = default;

  void Advertise(vtkInformation* output) override;
  void Trace(sluice::TraceRequest& request) override;
  void TraceLive(sluice::TraceRequest& request) override;

  /// With the field open, crosses the intervals and fills the outputs. `seeds` is null in a live
  /// run that has had them.
  virtual void Follow(sluice::TraceRequest& request, sluice::SeedSet* seeds,
    const std::vector<sluice::Interval>& intervals) = 0;
  /// Whether paths end, in data that repeats, though they have no Duration, length or step limit.
  virtual bool HasOwnLimit() { return false; }

  /// Whether any property about releases is set.
  bool HasReleaseSettings();

private:
  /// Sets the seeds' times. Returns the latest of all, in the direction of travel.
  double PlanReleases(sluice::TraceRequest& request, sluice::SeedSet& seeds, double start);

  double StartOffset = 0;
  std::string StartDate;
  int ReleaseCount = 1;
  double ReleaseInterval = 0;
};

#endif
