#include "Core/Analyses/WatchedParticles.h"

namespace sluice {

WatchedParticles::WatchedParticles(FlowField& field, std::vector<Seed> seeds,
                                   const Releases& releases, const TraceOptions& options,
                                   int64_t bytes_each)
    : seeded_{releases}, options_(options), geometry_(&field.geometry()) {
  seeded_.Start(field, std::move(seeds), options.physics, bytes_each);
}

void WatchedParticles::Advance(FlowField& field, std::span<const Interval> intervals) {
  geometry_ = &field.geometry();
  seeded_.SnapReleases(field.catalog().times);
  ParticleList particles(seeded_.particles, seeded_.bodies);
  Drive(field, particles, {intervals, options_, {this}, steals_work_});
}

Vec3 WatchedParticles::BendOf(const StepRun& run, int step) const {
  const Space& space = geometry_->space();
  const Vec3& start = run.trail.positions[step];
  if (options_.physics.IsOn() || (space.is_globe && std::abs(start[1]) > kPolarLatitude)) return {};
  const double time = run.particle.direction * (run.trail.ages[step + 1] - run.trail.ages[step]);
  Vec3 slope = Scaled(space.velocity_scale, run.trail.velocities[step]);
  if (space.map != nullptr) slope = space.map->At(start[0], start[1]).ToMap(slope);
  if (space.is_globe) slope[0] /= CosOfLatitude(start[1]);
  return PointOf(run, step + 1) - PointOf(run, step) -
         time * geometry_->basis().VectorToWorld(slope);
}

StepTiming WatchedParticles::TimingOf(const StepRun& run, int step) const {
  const Vec3 chord = PointOf(run, step + 1) - PointOf(run, step);
  const double gain = Dot(BendOf(run, step), chord) / Dot(chord, chord);
  return {run.trail.ages[step + 1] - run.trail.ages[step], std::abs(gain) < 0.5 ? 1 - gain : 1};
}

Vec3 WatchedParticles::PeriodsPast(const Vec3& point, const Vec3& near) const {
  const Vec3& period = geometry_->space().period;
  Vec3 past{};
  for (int axis = 0; axis < 3; ++axis) {
    if (period[axis] > 0)
      past[axis] = period[axis] * std::floor((point[axis] - near[axis]) / period[axis] + 0.5);
  }
  return past;
}

}  // namespace sluice
