#include "vtkSluicePathlines.h"

#include "Core/Analyses/CurveTrace.h"
#include "Core/Pipeline/PipelineInformation.h"
#include "Filters/TraceRequest.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluicePathlines);

void vtkSluicePathlines::Advertise(vtkInformation* output)
{
  this->Superclass::Advertise(output);
  if (!this->GetLive())
  {
    sluice::AdvertiseTimes({}, output);
  }
}

void vtkSluicePathlines::Trace(sluice::TraceRequest& request)
{
  request.input.RequireSteps();
  this->WarnOfTerminalSpeed(request);
  const std::vector<double>& times = request.input.times();
  const sluice::Timeline timeline = request.input.timeline();
  const int direction = this->SingleDirection();
  const double start =
    timeline.Start(request.StartOffset(this->StartDate, this->StartOffset, direction), direction);
  if (timeline.repeats())
  {
    this->TraceThroughPeriods(request, start, direction);
    return;
  }
  const sluice::Releases releases{ sluice::ReleaseTimes(times, start, direction, this->ReleaseCount,
                                     this->ReleaseInterval),
    { direction } };
  const double last = releases.times.back();
  if (times.size() > 1 && (last < times.front() || last > times.back()))
  {
    request.job.Warn(sluice::Text("ReleaseCount and ReleaseInterval reach to time ", last,
      ", but the data runs from ", times.front(), " to ", times.back(),
      ". Particles released outside it do not move."));
  }
  this->TraceFromSeeds(request, releases, sluice::IntervalsFrom(times, start, direction));
}

// The data has no end, so paths with no other limit last one period.
void vtkSluicePathlines::TraceThroughPeriods(
  sluice::TraceRequest& request, double start, int direction)
{
  constexpr double mostPeriods = 1000;
  const double period = this->GetTimePeriod();
  const sluice::Releases releases{ sluice::ReleaseTimes({}, start, direction, this->ReleaseCount,
                                     this->ReleaseInterval != 0
                                       ? this->ReleaseInterval
                                       : period / std::max(this->ReleaseCount, 1)),
    { direction } };
  sluice::TraceOptions& options = request.options;
  if (options.duration == 0 && options.max_length == 0 && options.max_steps == 0)
  {
    options.duration = period;
  }
  const double span = options.duration > 0 ? options.duration : mostPeriods * period;
  this->TraceFromSeeds(request, releases,
    request.input.timeline().IntervalsFrom(
      start, direction, releases.times.back() + direction * span));
}

void vtkSluicePathlines::TraceLive(sluice::TraceRequest& request)
{
  sluice::LiveRun& run = *request.live;
  const std::optional<double> start =
    run.Start(request.input.times(), request.StartOffset(this->StartDate, this->StartOffset, 1));
  if (!start)
  {
    request.OpenLive();
    return;
  }
  sluice::Releases releases{ {}, { 1 } };
  if (!run.curves)
  {
    this->WarnOfTerminalSpeed(request);
    releases.times = sluice::ReleaseTimes({}, *start, 1, this->ReleaseCount, this->ReleaseInterval);
  }
  this->AdvanceFromSeeds(request, releases);
}
