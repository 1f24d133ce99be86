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
  const int direction = this->SingleDirection();
  const double start = sluice::StartTime(times, this->StartOffset, direction);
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

void vtkSluicePathlines::TraceLive(sluice::TraceRequest& request)
{
  sluice::LiveRun& run = *request.live;
  const std::optional<double> start = run.Start(request.input.times(), this->StartOffset);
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
