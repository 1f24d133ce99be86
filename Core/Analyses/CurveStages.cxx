#include "Core/Analyses/CurveStages.h"

#include "Core/Analyses/CurveHandover.h"
#include "Core/Analyses/CurveObservers.h"
#include "Core/Analyses/Vorticity.h"

namespace sluice {

std::unique_ptr<CurveLog> NewCurveLog(const FlowField& field, const TracedCurves& curves,
                                      const TraceOptions& options) {
  if (options.record_every == 0) return nullptr;
  return std::make_unique<CurveLog>(CurveLog::Shape{
      std::ssize(curves.particles), field.job().team().size(), field.geometry().HasFloatVelocity(),
      curves.sample_width, curves.sample_width > 0 && field.geometry().NeedsLocations(),
      options.physics.is_inertial});
}

TracedCurves StartCurves(FlowField& field, std::vector<Seed> seeds, const Releases& releases,
                         const TraceOptions& options) {
  TracedCurves curves{{releases}, SampleWidth(field.catalog(), field.arrays().samples)};
  if (options.has_vorticity && options.record_every > 0) {
    curves.vorticity_offsets = VorticityOffsets(field);
    curves.sample_width += 3;
  }
  // Each particle also needs memory as an end point in the output.
  const size_t bytes =
      sizeof(Particle) + releases.arrays->row_bytes() + 2 * sizeof(double) * curves.sample_width;
  curves.Start(field, std::move(seeds), options.physics, static_cast<int64_t>(bytes));
  field.job().Together(
      [&] { curves.end_samples.assign(curves.particles.size() * curves.sample_width, kNaN); });
  return curves;
}

void AdvanceCurves(FlowField& field, Journey journey, TracedCurves& curves, CurveLog* log) {
  CurveObserver recorder(field, curves, log);
  journey.observers.push_back(&recorder);
  std::optional<DestinationObserver> destination;
  if (journey.options.destination)
    journey.observers.push_back(&destination.emplace(*journey.options.destination));
  ParticleList particles(curves.particles, curves.bodies);
  Drive(field, particles, journey);
}

void StopPaused(FlowField& field, const Interval& last, const TraceOptions& options,
                TracedCurves& curves, CurveLog* log) {
  for (Particle& particle : curves.particles) {
    // The end of the data comes first, if a particle meets both at once.
    if (particle.reason == StopReason::kStepLimit && particle.age >= last.AgeAtEnd(particle))
      particle.reason = StopReason::kNoMoreTimeSteps;
  }
  if (log == nullptr && curves.sample_width == 0) return;
  const auto has_moved = [](const Particle& particle) { return particle.age > 0; };
  field.Together(last, [&] {
    CurveObserver recorder(field, curves, log);
    Observations wanted;
    recorder.Begin({curves.particles}, wanted);
    if (log != nullptr)
      field.advector().Sample({field.TermsAt(last), options, last}, curves.Group(), has_moved, log);
    for (Particle& particle : curves.particles) {
      if (particle.reason == StopReason::kNone && has_moved(particle))
        particle.reason = StopReason::kNoMoreTimeSteps;
    }
    recorder.End(last, {curves.particles});
  });
}

void EndCurves(FlowField& field, TracedCurves& curves, std::unique_ptr<CurveLog> log) {
  field.Locate(curves.releases.times.back(), curves.particles);
  for (Particle& particle : curves.particles) {
    if (particle.reason == StopReason::kNone) particle.reason = StopReason::kNoMoreTimeSteps;
  }
  if (!log) return;
  curves.logs[field.job().ranks().rank()] = std::move(log);
  HandOverCurves(field.job(), curves);
}

}  // namespace sluice
