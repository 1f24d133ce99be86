// A batch of particles laid out for vector instructions.
#pragma once

#include <bit>
#include <cassert>

#include "Core/Grid/Globe.h"
#include "Core/Kernel/Particle.h"
#include "Core/Kernel/Tableau.h"

namespace sluice {

// A particle's stages are a chain of dependent loads. This many chains at once keep the memory
// system busy, and still fit the first-level cache.
inline constexpr int kLanes = 32;

using LaneMask = uint32_t;
using LaneValues = std::array<double, kLanes>;
using LaneVectors = std::array<LaneValues, 3>;
using Sample = std::array<double, 4>;  // A vector, and an extra value that its sampler defines.

// After its stages, a step may need pages to see what lies on its way. That counts as one more.
inline constexpr int kMaxPhases = kMaxStages + 1;

constexpr LaneMask Bit(int lane) { return LaneMask{1} << lane; }

inline Vec3 At(const LaneVectors& from, int lane) {
  return {from[0][lane], from[1][lane], from[2][lane]};
}
inline void Set(LaneVectors& to, int lane, const Vec3& value) {
  for (int axis = 0; axis < 3; ++axis) to[axis][lane] = value[axis];
}
inline Vec3 FirstThree(const Sample& sample) { return {sample[0], sample[1], sample[2]}; }

template <class Visit>
void ForEachLane(LaneMask lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

// Fluid leaves through a boundary if more than this share of its speed is across it. Where facets
// stand for a curved wall, fluid that follows the wall crosses them at a small angle.
inline constexpr double kExactLeak = 1e-3;
inline constexpr double kFacetedLeak = 0.2;

// Where a step meets an edge or a mask that the kernel's walls do not stand for.
struct Barrier {
  double fraction = 0;
  double cells = 0;  // The whole step, in cells across it.
  StopReason reason = StopReason::kNone;

  // The rest is only for particles with physics. The normal points outward, and is in cells for a
  // unit of each coordinate; it is 0 if it is not known.
  Vec3 normal{};
  double beyond = 0;        // The step's end, in cells.
  double leak = kInfinity;  // One of those above, unless it is known to be solid.
  double retreat = 0;       // How many cells the wall itself moves outward during the step.
  double depth = 1;         // Of the grid's own cell, where the "cells" above are parts of one.
};

struct alignas(64) Lanes {
  // The particles. Counts are doubles too, so that one vector type serves.
  LaneVectors position{};
  LaneValues age{};
  LaneValues age_at_start{};  // Of the interval.
  LaneValues age_at_end{};    // Of the interval or the duration.
  LaneValues pause_age{};     // See Interval::pause.
  LaneValues direction{};
  LaneValues length{};
  LaneValues step_limit{};
  LaneValues steps{};
  LaneValues next_record{};
  LaneValues next_review{};  // The count of steps at which the kernel hands it to StepRules.
  std::array<Location, kLanes> location{};

  // What a step has sampled from pages. A particle that waits for a page keeps this, and what
  // its LaneKernel parks.
  std::array<std::array<Sample, kLanes>, kMaxStages> velocity{};
  std::array<Sample, kLanes> peak{};  // The largest size of each component around the start.

  // The last step tried, for the lanes that the kernel leaves to StepRules.
  LaneValues step{};
  LaneVectors end{};
  std::array<Location, kLanes> end_location{};  // Unknown where a position tells its own cell.
  LaneValues chord{};                           // Its true length, if that is limited.
  LaneValues cells{};                           // The same in cells.
  LaneValues start_rate{};                      // In cells for a unit of time.
  LaneValues layers_per_length{};               // At the end.
  LaneValues reach{};  // In cells: the farthest any stage's velocity would carry it.
  LaneValues entry{};  // The fraction of the step at which it enters the stop region, if it does.
  LaneMask met_missing_data = 0;  // They pass through missing data.
  LaneMask blocked = 0;           // They have a barrier.
  std::array<Barrier, kLanes> barriers{};

  LaneMask occupied = 0;
  LaneMask stopped = 0;                        // They only need the velocity where they are.
  std::array<LaneMask, kMaxPhases> resumed{};  // By the first stage they lack, from 1.

  [[nodiscard]] LaneMask AllResumed() const {
    LaneMask all = 0;
    for (const LaneMask lanes : resumed) all |= lanes;
    return all;
  }

  // The first barrier counts.
  void Block(int lane, const Barrier& barrier) {
    if ((blocked & Bit(lane)) == 0 || barrier.fraction < barriers[lane].fraction)
      barriers[lane] = barrier;
    blocked |= Bit(lane);
  }
};

// The points that each lane has recorded and not yet handed on.
struct Trails {
  static constexpr int kCapacity = 130;

  struct Trail {
    std::array<Vec3, kCapacity> positions;
    std::array<Vec3, kCapacity> velocities;
    std::array<Vec3, kCapacity> own_velocities;
    std::array<double, kCapacity> ages;
    std::array<Location, kCapacity> locations;
  };

  void Record(const Lanes& from, int lane) {
    Trail& trail = of[lane];
    const int at = counts[lane]++;
    assert(at < kCapacity);
    trail.positions[at] = At(from.position, lane);
    trail.velocities[at] = FirstThree(from.velocity[0][lane]);
    if (keeps_locations) trail.locations[at] = from.location[lane];
    if (own_velocity != nullptr) trail.own_velocities[at] = At(*own_velocity, lane);
    trail.ages[at] = from.age[lane];
  }

  bool keeps_locations = false;
  const LaneVectors* own_velocity = nullptr;  // Of inertial particles, if that is to be kept.
  std::array<int, kLanes> counts{};
  std::array<Trail, kLanes> of;
};

}  // namespace sluice
