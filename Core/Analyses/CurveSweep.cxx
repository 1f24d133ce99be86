#include "Core/Analyses/CurveSweep.h"

#include "Core/Analyses/CurveHandover.h"
#include "Core/Tracing/Sampler.h"

namespace sluice {
namespace {

void CheckParticlesFit(const TracedCurves& curves) {
  const double count =
      static_cast<double>(curves.seeds.size()) * static_cast<double>(curves.particles_per_seed);
  // Each also becomes an end point in the output.
  const auto bytes =
      static_cast<double>(2 * (sizeof(Particle) + curves.sample_width * sizeof(double)));
  if (count * bytes <= 0.75 * static_cast<double>(FreeMemoryBytes())) return;
  throw Error("These ", curves.seeds.size(), " seeds with ", curves.particles_per_seed,
              " particles each do not fit in this process's memory. Use fewer seeds, a lower ",
              "ReleaseCount or more nodes.");
}

void ReleaseAll(const FlowField& field, const Releases& releases, TracedCurves& curves) {
  curves.particles_per_seed = std::ssize(releases.times) * std::ssize(releases.directions);
  curves.last_release_time = releases.times.back();
  curves.sample_width = SampleWidth(field.catalog(), field.arrays().samples);
  CheckParticlesFit(curves);
  curves.particles.resize(curves.seeds.size() * curves.particles_per_seed);
  for (int64_t at = 0; at < std::ssize(curves.particles); ++at) {
    curves.particles[at] = Released(field, releases, curves, at);
  }
  curves.end_samples.assign(curves.particles.size() * curves.sample_width, kNaN);
}

std::vector<int64_t> Unstopped(const std::vector<Particle>& particles) {
  std::vector<int64_t> unstopped;
  for (int64_t at = 0; at < std::ssize(particles); ++at) {
    if (particles[at].reason == StopReason::kNone) unstopped.push_back(at);
  }
  return unstopped;
}

// Samples what the interval added: its recorded points, and the ends of those of `candidates` that
// stopped in it.
void SampleNewPoints(FlowField& field, const Interval& interval,
                     const std::vector<int64_t>& candidates, CurveLog* log, TracedCurves& curves) {
  std::vector<Probe> probes;
  for (const int64_t at : candidates) {
    const Particle& particle = curves.particles[at];
    if (particle.reason == StopReason::kNone) continue;
    probes.push_back({&particle, &particle.position, &particle.age, 1,
                      &curves.end_samples[at * curves.sample_width]});
  }
  for (Segment* segment : log != nullptr ? log->TakeUnsampled() : std::vector<Segment*>()) {
    probes.push_back(ProbeOf(*segment, curves.particles[segment->particle]));
  }
  SampleAlong(field.advector(), interval, field.arrays().samples, probes);
}

}  // namespace

Particle Released(const FlowField& field, const Releases& releases, const TracedCurves& curves,
                  int64_t particle) {
  const int64_t directions = std::ssize(releases.directions);
  return field.advector().Release(curves.seeds[particle / curves.particles_per_seed].point,
                                  releases.times[particle % curves.particles_per_seed / directions],
                                  releases.directions[particle % directions]);
}

std::unique_ptr<CurveLog> NewCurveLog(const FlowField& field, const TracedCurves& curves,
                                      const TraceOptions& options) {
  if (options.record_every == 0) return nullptr;
  return std::make_unique<CurveLog>(
      CurveLog::Shape{std::ssize(curves.particles), field.job().team().size(),
                      field.advector().has_float_velocity(), curves.sample_width,
                      curves.sample_width > 0 && field.domain().mesh() != nullptr});
}

TracedCurves StartCurves(FlowField& field, std::vector<Seed> seeds, const Releases& releases) {
  TracedCurves curves;
  curves.seeds =
      DealSeeds(field.job(), field.domain(), std::move(seeds), field.advector().store_ranks());
  field.job().Together([&] { ReleaseAll(field, releases, curves); });
  return curves;
}

void CrossIntervals(FlowField& field, std::span<const Interval> intervals,
                    const TraceOptions& options, std::pair<double, double> progress,
                    TracedCurves& curves, CurveLog* log) {
  Job& job = field.job();
  const auto moves = [](const Particle& particle) { return particle.reason == StopReason::kNone; };
  const double share = (progress.second - progress.first) / static_cast<double>(intervals.size());
  double done = progress.first;
  for (const Interval& interval : intervals) {
    if (!AnyRank(job.ranks(), std::ranges::any_of(curves.particles, moves))) break;
    job.BeginStage(done, done + share);
    done += share;
    field.Visit(interval, [&] {
      const bool samples = curves.sample_width > 0;
      const auto candidates = samples ? Unstopped(curves.particles) : std::vector<int64_t>();
      field.advector().Cross(interval, options, curves.particles, log);
      if (samples) SampleNewPoints(field, interval, candidates, log, curves);
    });
  }
}

void StopPaused(FlowField& field, const Interval& last, TraceOptions options, TracedCurves& curves,
                CurveLog* log) {
  std::vector<int64_t> paused = Unstopped(curves.particles);
  std::erase_if(paused, [&](int64_t at) { return curves.particles[at].age == 0; });
  for (Particle& particle : curves.particles) {
    // The end of the data comes first, if a particle meets both at once.
    if (particle.reason == StopReason::kStepLimit && particle.age >= last.AgeAtEnd(particle))
      particle.reason = StopReason::kNoMoreTimeSteps;
  }
  if (log == nullptr && curves.sample_width == 0) return;
  options.only_locates = options.closes_curves = true;
  field.Visit(last, [&] {
    if (log != nullptr) field.advector().Cross(last, options, curves.particles, log);
    for (const int64_t at : paused) curves.particles[at].reason = StopReason::kNoMoreTimeSteps;
    if (curves.sample_width > 0) SampleNewPoints(field, last, paused, log, curves);
  });
}

void EndCurves(FlowField& field, TracedCurves& curves, std::unique_ptr<CurveLog> log) {
  field.Locate(curves.last_release_time, curves.particles);
  for (Particle& particle : curves.particles) {
    if (particle.reason == StopReason::kNone) particle.reason = StopReason::kNoMoreTimeSteps;
  }
  if (!log) return;
  curves.logs = field.TakeGuestLogs();
  curves.logs[field.job().ranks().rank()] = std::move(log);
  HandOverCurves(field.job(), curves);
}

}  // namespace sluice
