#include "Core/Analyses/CurveTrace.h"

#include "Core/Analyses/CurveStages.h"

namespace sluice {

TracedCurves TraceCurves(FlowField& field, std::vector<Seed> seeds, const Releases& releases,
                         std::span<const Interval> intervals, const TraceOptions& options) {
  Job& job = field.job();
  TracedCurves curves = StartCurves(field, std::move(seeds), releases, options);
  double done = 0;
  if (options.destination && options.record_every > 0) {
    // A first pass records nothing. The particles that arrive then take the very same steps again.
    done = 0.75;
    AdvanceCurves(field, {.intervals = intervals, .options = options, .progress = {0, done}},
                  curves, nullptr);
    EndCurves(field, curves, nullptr);
    for (int64_t at = 0; at < std::ssize(curves.particles); ++at) {
      if (curves.particles[at].reason != StopReason::kReachedDestination) continue;
      curves.Release(field, options.physics, at);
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
