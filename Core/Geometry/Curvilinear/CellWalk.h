// Follows a particle from cell to cell, so that only a zone's edge calls for a search.
#pragma once

#include "Core/Geometry/Curvilinear/CellSearch.h"

namespace sluice {

// A point that a step reaches.
struct Target {
  Vec3 point{};
  double time_weight = 0;
  Vec3 travel{};  // From the step's start.
  double weight_travel = 0;
  bool ends_step = false;
  bool finds_walls = false;
};

// Faces are crossed in the order in which the step crosses them, so it cannot get round or over a
// masked cell or a body. Where a zone ends or is masked, the walk goes on in whatever cell lies
// just beyond. Like a search, it can stop at any page and go on with that page alone.
struct Walk {
  enum class Phase : uint8_t { kIdle, kInCell, kEntering, kSearching, kArrived };
  enum class Goal : uint8_t { kTarget, kBeyondFace, kBeyondGap };
  enum class Obstacle : uint8_t { kNone, kEdge, kMask };

  // Starts from `cell`, or for a seed from nowhere. `slack` is how far outside a seed may be.
  void Begin(const Target& target, double slack);

  Phase phase = Phase::kIdle;
  // Once arrived: the target's cell; or with an obstacle, the last one before that.
  Location cell;
  Obstacle obstacle = Obstacle::kNone;
  Barrier barrier;  // Where the step meets the obstacle. Its reason is not set.

  Location next;
  Goal goal = Goal::kTarget;
  Search search;
  double slack = 0;
  std::optional<Vec3> gap_probe;
  Location checkpoint;  // For noticing a circle, by Brent's method.
  uint64_t moves = 0;
};

// Returns whether it has arrived. If not, the view has missed a page.
bool Continue(Walk& walk, const Target& target, CurvilinearView& view);

}  // namespace sluice
