// Where many particles that start together are after a while.
#pragma once

#include "Core/Kernel/ParticleState.h"
#include "Core/Scheduling/Driver.h"

namespace sluice {

// Between intervals a particle costs little more than its position. They cross each interval in
// groups of neighbours, so a page is wanted by few groups in a row.
class FlowMap final : private ParticleSet, private Observer {
 public:
  // Inside Job::Together. Each rank has its own `starts`, of which there are fewer than 2^32.
  FlowMap(const FlowField& field, std::vector<Vec3> starts, double start_time, int direction,
          const TraceOptions& options);

  // Collective. The intervals follow those of the last call, whose field had the same grid.
  // `progress` is the range of the job's progress that the intervals up to the duration cover.
  void Advance(FlowField& field, std::span<const Interval> intervals,
               std::pair<double, double> progress = {0, 1});

  // In the world, not wrapped.
  [[nodiscard]] Vec3 PlaceOf(const Geometry& geometry, int64_t at) const {
    if (particles_.reasons[at] == StopReason::kSeedOutside) return particles_.positions[at];
    return geometry.basis().PointToWorld(particles_.positions[at]);
  }
  [[nodiscard]] StopReason ReasonOf(int64_t at) const { return particles_.reasons[at]; }

 private:
  [[nodiscard]] Work WorkIn(const Interval& interval) const override;
  int64_t Divide(const Interval& interval) override;
  ParticleGroup Group(int64_t number) override;
  void End(const Interval& interval, const ParticleGroup& group) override;

  TraceOptions options_;
  Particle model_;  // What all the particles have in common, as the present interval began.
  double next_age_ = 0;
  ParticleColumns particles_;
  std::vector<Body> bodies_;  // If they have physics.

  // These last for one call of Advance.
  FlowField* field_ = nullptr;
  std::vector<uint32_t> order_;        // Of those that move in the present interval.
  std::span<const uint32_t> members_;  // Of the present group.
  int64_t group_size_ = 0;
  std::vector<Particle> group_;
  std::vector<Body> group_bodies_;
};

}  // namespace sluice
