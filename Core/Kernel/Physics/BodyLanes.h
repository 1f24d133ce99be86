// The bodies of a batch of particles, and how far each has got with its step.
#pragma once

#include <vector>

#include "Core/Kernel/Lanes.h"
#include "Core/Kernel/Physics/Body.h"

namespace sluice {

// One step of one particle may be tried several times: each wall that it meets turns its end back,
// and the new chord is checked from the same start. The particle itself changes only once a try is
// accepted, so an attempt can be dropped at any time, and made again with the same result.
struct Attempt {
  enum class Phase : uint8_t {
    kFresh,
    kProbing,   // It has met `wall`, and needs the fluid's velocity there.
    kWeighing,  // It needs the diffusivity at `end`. See AcceptsJump.
    kTurned,    // Its moves are set.
    kLeaving,   // The wall that it meets is an outlet.
  };

  Phase phase = Phase::kFresh;
  bool is_located = false;  // Its start's Location has been confirmed in this interval.
  bool has_diffusivity = false;
  bool is_weighed = false;
  int drifts_sampled = 0;  // Counted on through the stages.
  int turns = 0;
  Barrier wall;
  enum class Probe : uint8_t { kAtWall, kInside, kDownstream };
  Probe probe = Probe::kAtWall;
  Vec3 fluid_at_wall{};
  Vec3 cells_per_move{};  // Along each axis, at that wall.
  Vec3 contact{};         // The last wall that it was slid along, and the way back from there.
  Vec3 way_back{};
  Vec3 end{};
  Location end_location;
};

// A *move* is a step's displacement in coordinates, or on the globe in the chart around its start.
struct alignas(64) BodyLanes {
  // See Body.
  LaneVectors velocity{};
  LaneVectors contact{};
  LaneValues drag{};
  LaneValues settling_velocity{};
  LaneValues stokes_rate{};
  LaneValues reynolds_per_speed{};
  LaneValues weight{};
  // From the Particle.
  LaneValues release_time{};
  std::array<uint64_t, kLanes> ids{};

  // The rest belongs to the attempts.
  std::array<LaneVectors, kMaxStages> drift{};
  LaneValues drift_rate{};    // The fastest of the drifts around the start, in their own cells.
  LaneVectors diffusivity{};  // Along the world's axes, as is the next.
  LaneVectors gradient{};     // Of each component along its own axis.
  LaneVectors cells_per_move{};
  LaneValues rate{};      // In cells for a unit of time, for an automatic step.
  LaneVectors advance{};  // The move is this, which is not random, plus the jump.
  LaneVectors jump{};
  LaneVectors end_velocity{};
  LaneValues end_drag{};
  LaneValues next_limit{};
  std::array<Attempt, kLanes> attempts{};

  void Load(int lane, const Particle& particle, const Body& body);
  void Store(int lane, Body& body) const;

  // A lane's attempt, while its particle waits for a page.
  struct Kept {
    Attempt attempt;
    std::vector<double> values;
  };
  [[nodiscard]] Kept Keep(int lane) const;
  void Restore(int lane, const Kept& kept);
};

}  // namespace sluice
