#include "Core/Analyses/CurveStages.h"

#include "Core/Analyses/CurveHandover.h"
#include "Core/Analyses/CurveObservers.h"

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

}  // namespace

Particle Released(const FlowField& field, const Releases& releases, const TracedCurves& curves,
                  int64_t particle) {
  const int64_t directions = std::ssize(releases.directions);
  return field.Release(curves.seeds[particle / curves.particles_per_seed].point,
                       releases.times[particle % curves.particles_per_seed / directions],
                       releases.directions[particle % directions]);
}

std::unique_ptr<CurveLog> NewCurveLog(const FlowField& field, const TracedCurves& curves,
                                      const TraceOptions& options) {
  if (options.record_every == 0) return nullptr;
  return std::make_unique<CurveLog>(CurveLog::Shape{
      std::ssize(curves.particles), field.job().team().size(), field.geometry().HasFloatVelocity(),
      curves.sample_width, curves.sample_width > 0 && field.geometry().NeedsLocations()});
}

TracedCurves StartCurves(FlowField& field, std::vector<Seed> seeds, const Releases& releases) {
  TracedCurves curves;
  curves.seeds =
      DealSeeds(field.job(), field.geometry(), std::move(seeds), field.advector().store_ranks());
  field.job().Together([&] { ReleaseAll(field, releases, curves); });
  return curves;
}

void AdvanceCurves(FlowField& field, Journey journey, TracedCurves& curves, CurveLog* log) {
  CurveObserver recorder(field, curves, log);
  journey.observers.push_back(&recorder);
  std::optional<DestinationObserver> destination;
  if (journey.options.destination)
    journey.observers.push_back(&destination.emplace(*journey.options.destination));
  ParticleList particles(curves.particles);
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
      field.advector().Sample({field.geometry().TermsAt(last.time_steps), options, last},
                              curves.particles, has_moved, log);
    for (Particle& particle : curves.particles) {
      if (particle.reason == StopReason::kNone && has_moved(particle))
        particle.reason = StopReason::kNoMoreTimeSteps;
    }
    recorder.End(last, {curves.particles});
  });
}

void EndCurves(FlowField& field, TracedCurves& curves, std::unique_ptr<CurveLog> log) {
  field.Locate(curves.last_release_time, curves.particles);
  for (Particle& particle : curves.particles) {
    if (particle.reason == StopReason::kNone) particle.reason = StopReason::kNoMoreTimeSteps;
  }
  if (!log) return;
  curves.logs[field.job().ranks().rank()] = std::move(log);
  HandOverCurves(field.job(), curves);
}

}  // namespace sluice
