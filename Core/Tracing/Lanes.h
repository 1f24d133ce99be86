// A batch of particles laid out for vector instructions.
#pragma once

#include <bit>

#include "Core/Tracing/Particle.h"
#include "Core/Tracing/Tableau.h"

namespace sluice {

// A particle's stages are a chain of dependent loads. This many chains at once keep the memory
// system busy, and still fit the first-level cache.
inline constexpr int kLanes = 32;

using LaneMask = uint32_t;
using LaneValues = std::array<double, kLanes>;
using LaneVectors = std::array<LaneValues, 3>;
using Sample = std::array<double, 4>;  // A vector and one unused value.

constexpr LaneMask Bit(int lane) { return LaneMask{1} << lane; }

template <class Visit>
void ForEachLane(LaneMask lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

struct alignas(64) Lanes {
  // The particles. Counts are doubles too, so that one vector type serves.
  LaneVectors position{};
  LaneValues age{};
  LaneValues age_at_start{};  // Of the interval.
  LaneValues age_at_end{};    // Of the interval or the duration.
  LaneValues direction{};
  LaneValues length{};
  LaneValues step_limit{};
  LaneValues steps{};
  LaneValues next_record{};

  // What a step has sampled from pages. A particle that waits for a page keeps just this.
  std::array<std::array<Sample, kLanes>, kMaxStages> velocity{};
  std::array<Sample, kLanes> peak{};  // The largest size of each component around the start.

  // The last step tried, for the lanes that the kernel leaves to StepRules.
  LaneValues step{};
  LaneVectors end{};
  LaneVectors cells_per_length{};  // At the start.
  LaneValues reach{};              // In cells: the farthest any stage's velocity would carry it.
  LaneValues error{};              // In cells.
  LaneValues entry{};  // The fraction of the step at which it enters the destination, if it does.

  LaneMask occupied = 0;
  LaneMask stopped = 0;                        // They only need the velocity where they are.
  std::array<LaneMask, kMaxStages> resumed{};  // By the first stage they lack, from 1.
};

// The points that each lane has recorded and not yet handed on.
struct Trails {
  static constexpr int kCapacity = 130;

  struct Trail {
    std::array<Vec3, kCapacity> positions;
    std::array<Vec3, kCapacity> velocities;
    std::array<double, kCapacity> ages;
  };

  void Record(const Lanes& from, int lane) {
    Trail& trail = of[lane];
    const int at = counts[lane]++;
    const Sample& velocity = from.velocity[0][lane];
    trail.positions[at] = {from.position[0][lane], from.position[1][lane], from.position[2][lane]};
    trail.velocities[at] = {velocity[0], velocity[1], velocity[2]};
    trail.ages[at] = from.age[lane];
  }

  std::array<int, kLanes> counts{};
  std::array<Trail, kLanes> of;
};

}  // namespace sluice
