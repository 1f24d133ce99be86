#include "Core/Analyses/CurveTrace.h"

#include <cmath>

#include "Core/Analyses/CurveStages.h"
#include "Core/Grid/Times.h"

namespace sluice {
namespace {

constexpr int64_t kMaxReleases = 1'000'000;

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
  TracedCurves curves = StartCurves(field, std::move(seeds), releases);
  double done = 0;
  if (options.destination && options.record_every > 0) {
    // A first pass records nothing. The particles that arrive then take the very same steps again.
    done = 0.75;
    AdvanceCurves(field, {.intervals = intervals, .options = options, .progress = {0, done}},
                  curves, nullptr);
    EndCurves(field, curves, nullptr);
    for (int64_t at = 0; at < std::ssize(curves.particles); ++at) {
      if (curves.particles[at].reason != StopReason::kReachedDestination) continue;
      curves.particles[at] = Released(field, releases, curves, at);
    }
  }
  std::unique_ptr<CurveLog> log = NewCurveLog(field, curves, options);
  AdvanceCurves(field, {.intervals = intervals, .options = options, .progress = {done, 1}}, curves,
                log.get());
  EndCurves(field, curves, std::move(log));

  const auto ran_out = [](const Particle& particle) {
    return particle.reason == StopReason::kStepLimit && particle.steps >= kStepsWithoutLimit;
  };
  if (!intervals.empty() && IsEndless(options, intervals[0]) &&
      AnyRank(job.ranks(), std::ranges::any_of(curves.particles, ran_out))) {
    job.Warn(Text(
        "Some particles were stopped after ", kStepsWithoutLimit,
        " steps or more, as they might never end. Set Duration or MaximumSteps to go further."));
  }
  return curves;
}

}  // namespace sluice
