// The base of the analyses that look at every step and keep no curves.
#pragma once

#include "Core/Analyses/Releases.h"
#include "Core/Scheduling/Driver.h"

namespace sluice {

// When a particle whose speed changes evenly gets to each place along a step.
struct StepTiming {
  double duration = 0;
  double first_speed = 1;  // As a share of the mean.

  // The time that it takes for a share of the step's length.
  [[nodiscard]] double TimeFor(double share) const {
    const double root = std::sqrt(first_speed * first_speed + 4 * (1 - first_speed) * share);
    return duration * 2 * share / (first_speed + root);
  }
};

// An analysis derives from it, and is its particles' StepWatcher. Its result can be taken after any
// call of Advance, so it works live too.
class WatchedParticles : protected StepWatcher, private Observer {
 public:
  // Collective. The intervals follow those of the last call, whose field had the same grid. The
  // field must outlive any taking of results that follows.
  void Advance(FlowField& field, std::span<const Interval> intervals);

  [[nodiscard]] const SeededParticles& seeded() const { return seeded_; }

 protected:
  // Collective. See SeededParticles::Start.
  WatchedParticles(FlowField& field, std::vector<Seed> seeds, const Releases& releases,
                   const TraceOptions& options, int64_t bytes_each);

  [[nodiscard]] const Geometry& geometry() const { return *geometry_; }
  // A run's point in the world, not wrapped.
  [[nodiscard]] Vec3 PointOf(const StepRun& run, int at) const {
    const GridBasis& basis = geometry_->basis();
    return basis.turned() ? basis.PointToWorld(run.trail.positions[at]) : run.trail.positions[at];
  }
  // A step is taken to be the parabola that starts along the fluid's velocity. This is its
  // quadratic coefficient. It is 0, which leaves the chord, with physics and near a pole.
  [[nodiscard]] Vec3 BendOf(const StepRun& run, int step) const;
  [[nodiscard]] StepTiming TimingOf(const StepRun& run, int step) const;
  // The whole periods by which a point must go back to be nearest to `near`.
  [[nodiscard]] Vec3 PeriodsPast(const Vec3& point, const Vec3& near) const;

  SeededParticles seeded_;
  TraceOptions options_;
  bool is_watching_ = true;
  bool steals_work_ = true;  // Must be off if results are kept by StepRun::place.

 private:
  void Begin(const ParticleGroup& /*group*/, Observations& wanted) override {
    if (is_watching_) wanted.watcher = this;
  }

  const Geometry* geometry_;
};

}  // namespace sluice
