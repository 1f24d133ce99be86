#include "Core/Analyses/LiveCurves.h"

#include "Core/Analyses/CurveStages.h"

namespace sluice {

LiveCurves::LiveCurves(FlowField& field, std::vector<Seed> seeds, const Releases& releases,
                       const TraceOptions& options)
    : options_(options),
      curves_(StartCurves(field, std::move(seeds), releases, options)),
      log_(NewCurveLog(field, curves_, options)) {}

TracedCurves LiveCurves::Advance(FlowField& field, std::span<const Interval> intervals) {
  curves_.SnapReleases(field.catalog().times);
  // The recorded points must stay with their particles, for the next interval.
  AdvanceCurves(field, {.intervals = intervals, .options = options_, .steals_work = false}, curves_,
                log_.get());
  if (options_.destination && log_) field.job().Together([&] { ForgetStrays(); });
  return Snapshot(field, intervals.empty() ? nullptr : &intervals.back());
}

// Any particle may yet reach the destination, so all are recorded. Once most of the log belongs to
// those that have stopped elsewhere, their points are dropped.
void LiveCurves::ForgetStrays() {
  const auto has_strayed = [](const Particle& particle) {
    return particle.reason != StopReason::kNone &&
           particle.reason != StopReason::kReachedDestination;
  };
  int64_t excess = 0;
  for (const Particle& particle : curves_.particles)
    excess += has_strayed(particle) ? particle.points : -particle.points;
  if (excess <= 0) return;
  for (Particle& particle : curves_.particles) {
    if (has_strayed(particle)) particle.points = 0;
  }
  log_ = CopyLog(curves_.particles);
}

TracedCurves LiveCurves::Snapshot(FlowField& field, const Interval* last) const {
  TracedCurves now;
  std::unique_ptr<CurveLog> log;
  field.job().Together([&] {
    now = {curves_, curves_.sample_width, curves_.end_samples, curves_.vorticity_offsets};
    for (Particle& particle : now.particles) {
      if (options_.destination && particle.reason != StopReason::kReachedDestination)
        particle.points = 0;
    }
    if (log_) log = CopyLog(now.particles);
  });
  if (last != nullptr)
    StopPaused(field, *last, options_, now, options_.destination ? nullptr : log.get());
  EndCurves(field, now, std::move(log));
  return now;
}

std::unique_ptr<CurveLog> LiveCurves::CopyLog(std::span<const Particle> particles) const {
  auto copy = std::make_unique<CurveLog>(log_->shape());
  log_->ForEach([&](Segment& segment) {
    if (particles[segment.particle].points > 0) copy->AppendCopy(log_->BytesOf(segment));
  });
  return copy;
}

}  // namespace sluice
