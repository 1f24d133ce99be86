#include "vtkSluicePathTracer.h"

#include "Core/Grid/Times.h"
#include "Core/Pipeline/PipelineInformation.h"
#include "Filters/TraceRequest.h"

namespace
{
constexpr int ReleaseTimeIndex = 3;
// Data that repeats has no end, so paths with only a limit on their length or steps last this long.
constexpr double MostPeriods = 1000;
}

void vtkSluicePathTracer::SetReleaseTimeArray(const char* name)
{
  this->SetInputArrayToProcess(ReleaseTimeIndex, sluice::kSeedSourcePort, 0,
    vtkDataObject::FIELD_ASSOCIATION_POINTS, name != nullptr ? name : "");
}

bool vtkSluicePathTracer::HasReleaseSettings()
{
  return this->StartOffset != 0 || !this->StartDate.empty() || this->ReleaseCount != 1 ||
    !this->ChosenArray(ReleaseTimeIndex).empty();
}

void vtkSluicePathTracer::Advertise(vtkInformation* output)
{
  this->Superclass::Advertise(output);
  if (!this->GetLive())
  {
    sluice::AdvertiseTimes({}, output);
  }
}

double vtkSluicePathTracer::PlanReleases(
  sluice::TraceRequest& request, sluice::SeedSet& seeds, double start)
{
  const int direction = this->SingleDirection();
  const bool repeats = request.input.timeline().repeats();
  const std::vector<double>& stored = request.input.times();
  // Particles must be released within these times. Data that repeats or is live sets no limit.
  const auto times = repeats || request.live != nullptr ? std::span<const double>() : stored;
  sluice::Releases& releases = seeds.releases;
  std::array own{ start, start };
  if (const std::string name = this->ChosenArray(ReleaseTimeIndex); !name.empty())
  {
    if (this->StartOffset != 0 || !this->StartDate.empty())
    {
      throw sluice::Error("ReleaseTimeArray is set beside StartOffset or StartDate. Clear one.");
    }
    releases.time_array = releases.arrays->Find(name, 1);
    if (!releases.time_array && sluice::AnyRank(request.job.ranks(), !seeds.seeds.empty()))
    {
      throw sluice::Error("ReleaseTimeArray: the seeds have no point array ", sluice::Quoted(name),
        ". They have ", sluice::Describe(releases.arrays->arrays()), ".");
    }
    if (releases.time_array)
    {
      own = sluice::RangeOfTimes(request.job, *releases.arrays, *releases.time_array, seeds.seeds)
              .value_or(own);
    }
    std::ranges::sort(own, [&](double a, double b) { return direction * (a - b) < 0; });
    own[0] = sluice::SnapToStoredTime(stored, own[0]);
    start = request.live != nullptr ? std::max(start, own[0])
      : times.size() > 1            ? sluice::ClampTime(times, own[0])
                                    : own[0];
  }
  const double interval = this->ReleaseInterval == 0 && repeats
    ? this->GetTimePeriod() / std::max(this->ReleaseCount, 1)
    : this->ReleaseInterval;
  releases.times = sluice::ReleaseTimes(times, start, direction, this->ReleaseCount, interval);
  releases.directions = { direction };
  const double last = sluice::SnapToStoredTime(times, own[1] - start + releases.times.back());
  const bool isEarly = own[0] != start;
  if (isEarly || (times.size() > 1 && (last < times.front() || last > times.back())))
  {
    request.job.Warn(sluice::Text(
      releases.time_array ? "ReleaseTimeArray reaches" : "ReleaseCount and ReleaseInterval reach",
      " to time ", isEarly ? own[0] : last, ", but the data runs from ", stored.front(), " to ",
      stored.back(), ". Particles released outside it do not move."));
  }
  return last;
}

void vtkSluicePathTracer::Trace(sluice::TraceRequest& request)
{
  request.input.RequireSteps();
  this->WarnOfTerminalSpeed(request);
  const sluice::Timeline timeline = request.input.timeline();
  const int direction = this->SingleDirection();
  const double given =
    timeline.Start(request.StartOffset(this->StartDate, this->StartOffset, direction), direction);
  sluice::Upstream source(request.job, this, this->SeedPort(), "SeedSource");
  sluice::SeedSet seeds = this->ReadSeedSet(source, request, given);
  const double last = this->PlanReleases(request, seeds, given);
  const double start = seeds.releases.times[0];

  sluice::TraceOptions& options = request.options;
  if (timeline.repeats() && options.duration == 0 && options.max_length == 0 &&
    options.max_steps == 0 && !this->HasOwnLimit())
  {
    options.duration = this->GetTimePeriod();
  }
  const double span = options.duration > 0 ? options.duration : MostPeriods * this->GetTimePeriod();
  seeds.PlaceIn(request.Open(start, direction));
  this->Follow(request, &seeds, timeline.IntervalsFrom(start, direction, last + direction * span));
  request.Close();
  source.RestoreData();
}

void vtkSluicePathTracer::TraceLive(sluice::TraceRequest& request)
{
  sluice::LiveRun& run = *request.live;
  const std::optional<double> start =
    run.Start(request.input.times(), request.StartOffset(this->StartDate, this->StartOffset, 1));
  std::optional<sluice::SeedSet> seeds;
  if (start && !run.curves && !run.watched)
  {
    this->WarnOfTerminalSpeed(request);
    sluice::Upstream source(request.job, this, this->SeedPort(), "SeedSource");
    seeds = this->ReadSeedSet(source, request, run.now);
    this->PlanReleases(request, *seeds, *start);
    run.surfaces = request.surfaces;
  }
  request.surfaces = run.surfaces;
  sluice::FlowField& field = request.OpenLive();
  if (seeds)
  {
    seeds->PlaceIn(field);
  }
  if (start)
  {
    this->Follow(request, seeds ? &*seeds : nullptr, run.Intervals(request.input.times()));
  }
}
