// Where many particles that start together are after a while.
#pragma once

#include "Core/Tracing/FlowField.h"

namespace sluice {

// All cross one interval before the next, in batches of neighbours, so a particle costs little more
// than its position, and a page is wanted by few batches in a row.
class FlowMap {
 public:
  // Inside Job::Together. Each rank has its own `starts`, of which there are fewer than 2^32.
  FlowMap(const FlowField& field, std::vector<Vec3> starts, double start_time, int direction,
          const TraceOptions& options);

  // Collective. The intervals follow those of the last call, whose field had the same grid.
  void Advance(FlowField& field, std::span<const Interval> intervals);

  // In the world, not wrapped.
  [[nodiscard]] Vec3 PlaceOf(const Domain& domain, int64_t at) const {
    if (reasons_[at] == StopReason::kSeedOutside) return positions_[at];
    return domain.frame().PointToWorld(positions_[at]);
  }
  [[nodiscard]] bool WentAllTheWay(int64_t at) const {
    return reasons_[at] == StopReason::kDurationReached;
  }

 private:
  // `begin_stage` is told which part of the interval's work comes next.
  void Cross(Advector& advector, const Interval& interval, std::vector<Particle>& batch,
             const std::function<void(double, double)>& begin_stage);
  void Expand(uint32_t at, Particle& particle) const;
  void Keep(uint32_t at, const Particle& particle);
  [[nodiscard]] std::vector<uint32_t> MovingInMortonOrder(const Advector& advector) const;

  // All that particles with one release time and one age need to remember between intervals.
  TraceOptions options_;
  Particle model_;
  std::vector<Vec3> positions_;  // In the grid's frame.
  std::vector<StopReason> reasons_;
  std::vector<double> step_limits_;
  std::vector<int64_t> steps_;
  std::vector<Location> locations_;
};

}  // namespace sluice
