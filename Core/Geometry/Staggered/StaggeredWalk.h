// Follows a particle through the open faces of a staggered grid.
#pragma once

#include "Core/Geometry/Staggered/ColumnSearch.h"
#include "Core/Geometry/Staggered/StaggeredCell.h"

namespace sluice {

// A closed face is passed by, and never through, so a particle can round a cape but not cross it.
// At the grid's edge the walk goes on in whatever column lies just beyond, which closes a periodic
// axis and a tripolar fold. It can stop at any page, and go on with that page alone.
struct StaggeredWalk {
  enum class Phase : uint8_t { kIdle, kInCell, kEntering, kFindingColumn, kFindingLevel, kArrived };

  // Starts from `cell`, or for a seed from nowhere.
  void Begin(const Vec3& target);

  Phase phase = Phase::kIdle;
  Location cell;  // Once arrived: the target's; or with an obstacle, the last one before that.
  StopReason obstacle = StopReason::kNone;
  double fraction = 0;        // Of the way, at which it meets the obstacle.
  double crossing_cells = 0;  // The whole way, in cells across the obstacle's face.
  int exit = -1;              // That face.
  unsigned walls = 0;  // The faces of `cell` that the target is beyond, and that turn it back.

  Location next;
  int entry = -1;  // The face that it came in by.
  int moves = 0;
  int jumps = 0;
  ColumnSearch column;
  LevelSearch level;
};

struct StaggeredWay {
  Vec3 from{};
  Vec3 to{};
  double from_weight = 0;  // Of the second time step.
  double to_weight = 0;
  bool finds_walls = false;  // A coast is then an obstacle, and other closed faces are none.
};

// The cell that a lane has read last.
struct HeldCell {
  Location location;
  StaggeredCell cell;

  // Returns false if the view has missed a page.
  bool Hold(const Location& wanted, StaggeredView& view);
};

// Returns whether it has arrived. If not, the view has missed a page.
bool Continue(StaggeredWalk& walk, const StaggeredWay& way, HeldCell& held, StaggeredView& view);

// For a walk that has met an obstacle. `cell` is its last.
Barrier BarrierOf(const StaggeredWalk& walk, const StaggeredWay& way, const StaggeredCell& cell,
                  const StaggeredGeometry& geometry);

// Mirrors a point that is beyond the walk's walls back into its cell. One that is above a sea's
// surface is put on it.
Vec3 TurnedBack(const StaggeredWalk& walk, const StaggeredWay& way, const StaggeredCell& cell,
                const StaggeredGeometry& geometry);

}  // namespace sluice
