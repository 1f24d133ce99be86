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
