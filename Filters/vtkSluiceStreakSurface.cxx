#include "vtkSluiceStreakSurface.h"

#include "Core/Grid/Times.h"
#include "Core/Pipeline/CurveInput.h"
#include "Core/Pipeline/PagedHandle.h"
#include "Core/Pipeline/PipelineInformation.h"
#include "Filters/CurveOutput.h"
#include "Filters/InputPace.h"
#include "Filters/SeedSet.h"
#include "Filters/StreakOutput.h"
#include "Filters/TraceRequest.h"
#include "Filters/WidgetSeeds.h"

#include <vtkDemandDrivenPipeline.h>
#include <vtkObjectFactory.h>

namespace
{
constexpr int DefaultIntervals = 128;
// Where memory is short the default is lowered to fit, and is no error.
constexpr int64_t DefaultMaximumParticles = 2'000'000;
// A particle's memory in the mesh, in its cells and in what is kept for the next update.
constexpr int64_t BytesPerParticle = 700;

sluice::SeedCurves CurvesOf(sluice::FlowField& field, std::vector<sluice::Polyline> lines,
  sluice::SeedSet placing, vtkAlgorithm* unplacedWidget, const sluice::StreakOptions& options)
{
  if (unplacedWidget != nullptr)
  {
    lines = sluice::ReadPolylines(
      field.job(), sluice::PointsWithinField(unplacedWidget, field), options.max_particles);
  }
  sluice::CheckOutputNames(field, { "Age", "SeedParameter", "Normals" });
  for (sluice::Polyline& line : lines)
  {
    placing.seeds.clear();
    for (const sluice::Vec3& point : line)
    {
      placing.seeds.push_back({ point });
    }
    placing.PlaceIn(field);
    std::ranges::transform(placing.seeds, line.begin(), &sluice::Seed::point);
  }
  sluice::SeedCurves curves(std::move(lines));
  const auto hasLength = [](const sluice::SeedCurves::Curve& curve) { return curve.points > 1; };
  if (options.output == sluice::StreakOutput::kSurface &&
    std::ranges::none_of(curves.curves(), hasLength))
  {
    throw sluice::Error("SeedSource: the seed curve is degenerate. A surface needs at least two ",
      "different points; for a single one, set Output to Streaklines.");
  }
  return curves;
}

// Fills the output, and returns what to remember for a later time.
sluice::StreakMemory ShowStreaks(sluice::TraceRequest& request, const sluice::SeedCurves& curves,
  const sluice::StreakTimes& times, const sluice::StreakOptions& options,
  sluice::StreakMemory memory)
{
  sluice::FlowField& field = *request.field;
  request.start_time = times.now;
  const bool isFirst = !memory.LeadsTo(times);
  sluice::StreakParticles particles(field, curves, times, request.options, std::move(memory));
  const sluice::StreakMesh mesh = sluice::BuildStreakMesh(field, curves, times, options, particles);
  if (isFirst)
  {
    particles.tally().WarnIfNoneStarted(field, "SeedSource");
  }
  sluice::WriteStreaks(field,
    { mesh, curves, options.output, times.now, request.options.record_every },
    vtkPolyData::GetData(request.outputs));
  return particles.TakeMemory();
}
}

vtkStandardNewMacro(vtkSluiceStreakSurface);

vtkSluiceStreakSurface::vtkSluiceStreakSurface()
  : Memory(std::make_unique<sluice::StreakMemory>())
{
  this->OutputHasVelocity = false;
}

vtkSluiceStreakSurface::~vtkSluiceStreakSurface() = default;

double* vtkSluiceStreakSurface::GetDurationRange()
{
  const auto [times, crossing] = sluice::PaceOfInput(this);
  this->DurationRange[0] = crossing.value_or(0);
  this->DurationRange[1] = times.size() > 1 ? times.back() - times[0] : 10 * this->DurationRange[0];
  return this->DurationRange;
}

void vtkSluiceStreakSurface::Advertise(vtkInformation* output)
{
  this->Superclass::Advertise(output);
  const std::vector<double> times = sluice::AdvertisedTimes(output);
  if (times.size() > 1 && !this->GetLive())
  {
    const double offset = sluice::OffsetOfStart(
      { this->StartDate, this->StartOffset, this->SingleDirection(), this->GetTimePeriod() > 0 },
      times,
      sluice::TimeUnitsOf(
        sluice::PagedHandle::In(this->GetInputInformation()), this->GetInputDataObject(0, 0)));
    sluice::AdvertiseTimes(this->ShownTimes(times, offset), output);
  }
}

// The start, and the stored times that come after it: for a period or the Duration, if they repeat.
std::vector<double> vtkSluiceStreakSurface::ShownTimes(
  const std::vector<double>& stored, double offset)
{
  const int direction = this->SingleDirection();
  const sluice::Timeline timeline(stored, this->GetTimePeriod());
  const double start = timeline.Start(offset, direction);
  const double span = std::max(this->GetTimePeriod(), this->GetDuration());
  std::vector<double> times = timeline.TimesAround(start, start + direction * span);
  std::erase_if(times,
    [&](double time)
    {
      const double age = direction * (time - start);
      return age <= 0 || (timeline.repeats() && age > span * (1 + 1e-12));
    });
  times.insert(direction > 0 ? times.begin() : times.end(), start);
  return times;
}

sluice::StreakOptions vtkSluiceStreakSurface::CheckedOptions(sluice::TraceRequest& request) const
{
  sluice::CheckNotNegative(this->ReleaseInterval, "ReleaseInterval");
  sluice::CheckNotNegative(this->MaximumEdgeLength, "MaximumEdgeLength");
  const int64_t fitsOnRank = std::min<int64_t>(INT32_MAX,
    sluice::MinOverRanks(request.job.ranks(), sluice::MemoryLimitBytes() / BytesPerParticle));
  const int64_t fits = fitsOnRank * request.job.ranks().size();
  if (this->MaximumParticles < 1 ||
    this->MaximumParticles > std::max(fits, DefaultMaximumParticles))
  {
    throw sluice::Error("MaximumParticles is ", this->MaximumParticles, "; it must be from 1 to ",
      fits, ", as many as fit in memory.");
  }
  if (request.options.physics.Diffuses() &&
    (this->OutputKind != PARTICLES || this->MaximumEdgeLength > 0))
  {
    throw sluice::Error(
      "Diffusivity scatters a streak's particles, so they form no line or surface. ",
      "Set Output to Particles, and MaximumEdgeLength to 0.");
  }
  this->WarnOfTerminalSpeed(request);
  if (request.options.record_every != 1 && this->OutputKind != STREAKLINES)
  {
    request.job.Warn("RecordEvery thins streaklines only. Use ReleaseInterval instead.");
  }
  return { static_cast<sluice::StreakOutput>(this->OutputKind), this->MaximumEdgeLength,
    std::min<int64_t>(this->MaximumParticles, fits), request.options.duration, fitsOnRank };
}

sluice::StreakTimes vtkSluiceStreakSurface::TimesFor(const sluice::TraceRequest& request)
{
  request.input.RequireSteps();
  const std::vector<double>& stored = request.input.times();
  const int direction = this->SingleDirection();
  const double offset = request.StartOffset(this->StartDate, this->StartOffset, direction);
  const double start = request.input.timeline().Start(offset, direction);
  double now = start + direction * request.options.duration;
  double span = request.options.duration;
  if (stored.size() > 1)
  {
    const std::vector<double> shown = this->ShownTimes(stored, offset);
    now = sluice::ClampTime(shown, request.pipeline_time);
    span = shown.size() > 1 ? shown.back() - shown.front() : 1;
  }
  else if (span == 0)
  {
    throw sluice::Error(
      "Duration must be set, because the input has no time to show the surface at.");
  }
  return { start, now, this->ReleaseInterval > 0 ? this->ReleaseInterval : span / DefaultIntervals,
    direction };
}

void vtkSluiceStreakSurface::Trace(sluice::TraceRequest& request)
{
  sluice::Job& job = request.job;
  const sluice::StreakOptions options = this->CheckedOptions(request);
  const sluice::StreakTimes times = this->TimesFor(request);

  // Asking for another time modifies nothing, while any change here or upstream does.
  const vtkMTimeType pipelineTime =
    vtkDemandDrivenPipeline::SafeDownCast(this->GetExecutive())->GetPipelineMTime();
  sluice::StreakMemory memory = std::exchange(*this->Memory, {});
  if (sluice::AnyRank(job.ranks(), pipelineTime != this->MemoryPipelineTime))
  {
    memory = {};
  }

  sluice::Upstream source(job, this, this->SeedPort(), "SeedSource");
  auto lines = sluice::ReadPolylines(
    job, this->SeedPoints(source, request, times.start), options.max_particles);
  sluice::FlowField& field =
    request.Open(memory.LeadsTo(times) ? *memory.time : times.start, times.direction);
  const sluice::SeedCurves curves =
    CurvesOf(field, std::move(lines), this->EmptySeedSet(), this->UnplacedWidget(request), options);
  memory = ShowStreaks(request, curves, times, options, std::move(memory));
  request.Close();
  source.RestoreData();
  *this->Memory = std::move(memory);
  this->MemoryPipelineTime = pipelineTime;
}

void vtkSluiceStreakSurface::TraceLive(sluice::TraceRequest& request)
{
  sluice::LiveRun& run = *request.live;
  const sluice::StreakOptions options = this->CheckedOptions(request);
  if (options.max_edge_length > 0)
  {
    throw sluice::Error("MaximumEdgeLength must be 0 with Live: refinement traces new particles "
                        "from their release, whose steps are gone.");
  }
  const std::optional<double> start =
    run.Start(request.input.times(), request.StartOffset(this->StartDate, this->StartOffset, 1));
  std::vector<sluice::Polyline> lines;
  if (start && !run.streaks)
  {
    sluice::Upstream source(request.job, this, this->SeedPort(), "SeedSource");
    lines = sluice::ReadPolylines(
      request.job, this->SeedPoints(source, request, run.now), options.max_particles);
  }
  sluice::FlowField& field = request.OpenLive();
  if (!start)
  {
    return;
  }
  if (!run.streaks)
  {
    run.streaks = { CurvesOf(field, std::move(lines), this->EmptySeedSet(),
                      this->UnplacedWidget(request), options),
      this->ReleaseInterval };
  }
  double& interval = run.streaks->release_interval;
  interval = interval > 0 ? interval : run.now - run.reached;
  run.streaks->memory = ShowStreaks(request, run.streaks->curves,
    { *start, run.now, interval > 0 ? interval : 1, 1 }, options, std::move(run.streaks->memory));
}
