#include "vtkSluiceParticleTracer.h"

#include "Core/Analyses/Unstarted.h"
#include "Core/Pipeline/PipelineInformation.h"
#include "Filters/AnimationOutput.h"
#include "Filters/CurveOutput.h"
#include "Filters/InputPace.h"
#include "Filters/TraceRequest.h"

#include <vtkDemandDrivenPipeline.h>
#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluiceParticleTracer);

vtkSluiceParticleTracer::vtkSluiceParticleTracer()
{
  this->SetNumberOfOutputPorts(2);
  this->OutputHasVelocity = false;
}

vtkSluiceParticleTracer::~vtkSluiceParticleTracer() = default;

// A field that does not change has no times to offer, so these last until the last particle has
// travelled for its Duration, or about crossed the field.
void vtkSluiceParticleTracer::Advertise(vtkInformation* output)
{
  constexpr int frames = 100;
  // NOLINTNEXTLINE(bugprone-parent-virtual-call): it keeps the input's times.
  this->vtkSluiceTracer::Advertise(output);
  const std::vector<double> stored = sluice::AdvertisedTimes(output);
  if (stored.size() > 1 || this->GetLive())
  {
    return;
  }
  const int direction = this->SingleDirection();
  const double start = sluice::StartTime(stored, this->GetStartOffset(), direction);
  const double life = this->GetDuration() > 0 ? this->GetDuration()
                                              : sluice::PaceOfInput(this).crossing_time.value_or(1);
  const double span =
    life + std::max((this->GetReleaseCount() - 1) * this->GetReleaseInterval(), 0.0);
  std::vector<double> times;
  for (int frame = 0; frame <= frames; ++frame)
  {
    times.push_back(start + direction * span * frame / frames);
  }
  std::ranges::sort(times);
  sluice::AdvertiseTimes(times, output);
}

double vtkSluiceParticleTracer::TimeToShow(const sluice::TraceRequest& request, double start) const
{
  const double time = request.pipeline_time.value_or(start);
  if (!std::isfinite(time))
  {
    throw sluice::Error("The pipeline's time is ", time, ".");
  }
  return request.input.times().size() > 1 ? request.input.ClampTime(time) : time;
}

void vtkSluiceParticleTracer::Trace(sluice::TraceRequest& request)
{
  // Asking for another time modifies nothing, while any change here or upstream does.
  const vtkMTimeType pipelineTime =
    vtkDemandDrivenPipeline::SafeDownCast(this->GetExecutive())->GetPipelineMTime();
  std::unique_ptr<sluice::Animation> kept = std::move(this->Kept);
  const int direction = this->SingleDirection();
  const bool goesOn = kept && this->KeptPipelineTime == pipelineTime &&
    direction * (this->TimeToShow(request, kept->reached()) - kept->reached()) >= 0;
  this->KeptPipelineTime = pipelineTime;
  if (sluice::AnyRank(request.job.ranks(), !goesOn))
  {
    kept.reset();
    this->Superclass::Trace(request);
    return;
  }
  const double start = kept->seeded().releases.times[0];
  request.Open(direction * (kept->reached() - start) > 0 ? kept->reached() : start, direction);
  request.start_time = start;
  this->ShowAndKeep(request, std::move(kept));
}

void vtkSluiceParticleTracer::Follow(sluice::TraceRequest& request, sluice::SeedSet* seeds,
  const std::vector<sluice::Interval>& intervals)
{
  std::unique_ptr<sluice::Animation> made;
  if (seeds != nullptr)
  {
    sluice::CheckNotNegative(this->TrailLength, "TrailLength");
    sluice::CheckOutputNames(
      *request.field, { "ParticleId", "SeedIds", "Age", "ReleaseTime", "ParticleVelocity" });
    made = std::make_unique<sluice::Animation>(
      *request.field, std::move(seeds->seeds), seeds->releases, request.options, this->TrailLength);
    sluice::WarnIfNoneStarted(*request.field, made->seeded().particles);
  }
  if (request.live == nullptr)
  {
    this->ShowAndKeep(request, std::move(made));
    return;
  }
  if (made)
  {
    request.live->watched = std::move(made);
  }
  auto& animation = static_cast<sluice::Animation&>(*request.live->watched);
  sluice::WriteFrame(
    request, animation, animation.Show(*request.field, intervals, request.live->now));
}

void vtkSluiceParticleTracer::ShowAndKeep(
  sluice::TraceRequest& request, std::unique_ptr<sluice::Animation> animation)
{
  const int direction = this->SingleDirection();
  const double start = animation->seeded().releases.times[0];
  const double now = this->TimeToShow(request, start);
  request.shown_time = now;
  const auto intervals = direction * (now - start) > 0
    ? request.input.timeline().IntervalsFrom(start, direction, now)
    : std::vector<sluice::Interval>();
  sluice::WriteFrame(request, *animation, animation->Show(*request.field, intervals, now));
  this->Kept = std::move(animation);
}
