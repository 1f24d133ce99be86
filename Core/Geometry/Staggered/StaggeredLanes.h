// What the staggered kernel does for one lane at a time: it gives each its cell.
#pragma once

#include "Core/Geometry/Staggered/StaggeredKernel.h"

namespace sluice {

// `position` and `time_weight` are those of the stage being sampled, which is kEndOfStep for a
// step's end. Calls that return lanes that lack a page say in the report which.
class StaggeredLanes {
 public:
  StaggeredLanes(const KernelWork& work, StaggeredState& state, LaneVectors& position,
                 const LaneValues& time_weight)
      : setup_(work.setup),
        lanes_(work.lanes),
        state_(state),
        position_(position),
        time_weight_(time_weight),
        view_{state.geometry, state.window} {}

  // Returns the lanes that hold a cell with data to try first, and adds to `missed`.
  LaneMask HoldCells(int stage, LaneMask wanted, LaneMask& missed, KernelReport& report);
  // Finds and holds the cells of lanes that are not in theirs. Returns those that lack a page, and
  // adds those that have no cell to `lost`.
  LaneMask WalkOn(int stage, LaneMask strays, LaneMask& lost, KernelReport& report);
  void Conclude(LaneMask accepted, LaneMask rejected);

 private:
  bool Hold(int lane);
  [[nodiscard]] StaggeredWay WayOf(int stage, int lane) const;
  // Returns whether the lane has a cell.
  bool SettleStart(int lane);
  void SettleEnd(int lane);

  const KernelSetup& setup_;
  Lanes& lanes_;
  StaggeredState& state_;
  LaneVectors& position_;
  const LaneValues& time_weight_;
  StaggeredView view_;
  LaneMask settled_ = 0;  // They hold the cells that they are in, as they did at their last step.
  LaneMask moved_ = 0;    // They have walked, or come back to their lanes, since the step began.
};

}  // namespace sluice
