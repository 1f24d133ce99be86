#include "Core/Analyses/CurveTrace.h"

#include <cmath>

#include "Core/Analyses/CurveHandover.h"
#include "Core/Grid/Times.h"

namespace sluice {
namespace {

constexpr int64_t kMaxReleases = 1'000'000;

void CheckParticlesFit(const TracedCurves& curves) {
  const double count =
      static_cast<double>(curves.seeds.size()) * static_cast<double>(curves.particles_per_seed);
  // Each also becomes an end point in the output.
  const auto bytes =
      static_cast<double>(2 * (sizeof(Particle) + curves.sample_width * sizeof(double)));
  if (count * bytes <= 0.75 * static_cast<double>(PhysicalMemoryBytes())) return;
  throw Error("These ", curves.seeds.size(), " seeds with ", curves.particles_per_seed,
              " particles each do not fit in this machine's memory. Use fewer seeds, a lower ",
              "ReleaseCount or more nodes.");
}

Particle Release(const FlowField& field, const Releases& releases, const TracedCurves& curves,
                 int64_t particle) {
  const int64_t directions = std::ssize(releases.directions);
  return field.advector().Release(curves.seeds[particle / curves.particles_per_seed].point,
                                  releases.times[particle % curves.particles_per_seed / directions],
                                  releases.directions[particle % directions]);
}

void ReleaseAll(const FlowField& field, const Releases& releases, TracedCurves& curves) {
  curves.particles_per_seed = std::ssize(releases.times) * std::ssize(releases.directions);
  curves.last_release_time = releases.times.back();
  curves.sample_width = SampleWidth(field.catalog(), field.arrays().samples);
  CheckParticlesFit(curves);
  curves.particles.resize(curves.seeds.size() * curves.particles_per_seed);
  for (int64_t at = 0; at < std::ssize(curves.particles); ++at) {
    curves.particles[at] = Release(field, releases, curves, at);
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

template <class Test>
bool AnyParticle(Job& job, const TracedCurves& curves, const Test& test) {
  return AnyRank(job.ranks(), std::ranges::any_of(curves.particles, test));
}

// Takes the particles that have not stopped to their ends, over that part of the job's progress.
void SweepAll(FlowField& field, std::span<const Interval> intervals, const TraceOptions& options,
              std::pair<double, double> progress, TracedCurves& curves) {
  Job& job = field.job();
  std::unique_ptr<CurveLog> log;
  if (options.record_every > 0) {
    log = std::make_unique<CurveLog>(CurveLog::Shape{
        std::ssize(curves.particles), job.team().size(), field.advector().has_float_velocity(),
        curves.sample_width, curves.sample_width > 0 && field.domain().mesh() != nullptr});
  }
  const double share = (progress.second - progress.first) / static_cast<double>(intervals.size());
  double done = progress.first;
  for (const Interval& interval : intervals) {
    if (!AnyParticle(job, curves, [](const Particle& p) { return p.reason == StopReason::kNone; }))
      break;
    job.BeginStage(done, done + share);
    done += share;
    field.Visit(interval, [&] {
      const bool samples = curves.sample_width > 0;
      const auto candidates = samples ? Unstopped(curves.particles) : std::vector<int64_t>();
      field.advector().Cross(interval, options, curves.particles, log.get());
      if (samples) SampleNewPoints(field, interval, candidates, log.get(), curves);
    });
  }
  // What is left was released at or after the last stored time.
  field.Locate(curves.last_release_time, curves.particles);
  for (Particle& particle : curves.particles) {
    if (particle.reason == StopReason::kNone) particle.reason = StopReason::kNoMoreTimeSteps;
  }
  if (!log) return;
  curves.logs = field.TakeGuestLogs();
  curves.logs[job.ranks().rank()] = std::move(log);
  HandOverCurves(job, curves);
}

}  // namespace

std::vector<double> ReleaseTimes(std::span<const double> stored_times, double start, int direction,
                                 int64_t count, double interval) {
  CheckNotNegative(interval, "ReleaseInterval");
  if (count < 1 || count > kMaxReleases) {
    throw Error("ReleaseCount is ", count, "; it must be from 1 to ", kMaxReleases, ".");
  }
  if (interval == 0 && count > 1) {
    if (stored_times.size() < 2) {
      throw Error("ReleaseInterval must be set for a ReleaseCount above 1, because the input has ",
                  "no span of time to spread the releases over.");
    }
    const double end = direction > 0 ? stored_times.back() : stored_times.front();
    interval = std::abs(end - start) / static_cast<double>(count);
  }
  std::vector<double> times;
  for (int64_t release = 0; release < count; ++release) {
    times.push_back(SnapToStoredTime(stored_times,
                                     start + static_cast<double>(direction * release) * interval));
  }
  return times;
}

TracedCurves TraceCurves(FlowField& field, std::vector<Seed> seeds, const Releases& releases,
                         std::span<const Interval> intervals, const TraceOptions& options) {
  Job& job = field.job();
  TracedCurves curves;
  curves.seeds =
      DealSeeds(job.ranks(), field.domain(), std::move(seeds), field.advector().store_ranks());
  job.Together([&] { ReleaseAll(field, releases, curves); });

  double done = 0;
  if (options.destination && options.record_every > 0) {
    // Nothing is recorded until it is known who arrives. Those then take the very same steps again.
    TraceOptions scouting = options;
    scouting.record_every = 0;
    done = 0.75;
    SweepAll(field, intervals, scouting, {0, done}, curves);
    for (int64_t at = 0; at < std::ssize(curves.particles); ++at) {
      if (curves.particles[at].reason != StopReason::kReachedDestination) continue;
      curves.particles[at] = Release(field, releases, curves, at);
    }
  }
  SweepAll(field, intervals, options, {done, 1}, curves);

  const auto ran_out = [](const Particle& p) { return p.reason == StopReason::kStepLimit; };
  if (!intervals.empty() && NeedsSafetyLimit(options, intervals[0]) &&
      AnyParticle(job, curves, ran_out)) {
    job.Warn(Text("Some particles were stopped after ", kStepsWithoutLimit,
                  " steps, as they might never end. Set Duration or MaximumSteps to go further."));
  }
  return curves;
}

}  // namespace sluice
