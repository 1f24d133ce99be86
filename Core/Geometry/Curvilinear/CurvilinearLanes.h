// What the curvilinear kernel does for one lane at a time: it gives each its cell.
#pragma once

#include "Core/Geometry/Curvilinear/CurvilinearKernel.h"
#include "Core/Geometry/Layered/LayerLanes.h"

namespace sluice {

// `position` and `time_weight` are those of the stage being sampled, which is kEndOfStep for a
// step's end. Calls that return lanes that lack a page say in the report which.
class LaneWalker {
 public:
  LaneWalker(const KernelWork& work, CurvilinearState& state, LaneVectors& position,
             const LaneValues& time_weight);

  // Returns the lanes that hold an open cell to try first, and adds to `missed`.
  LaneMask HoldCells(int stage, LaneMask wanted, LaneMask& missed, KernelReport& report);
  // Finds and holds the cells of lanes that are not in theirs. Returns those that lack a page.
  LaneMask WalkOn(int stage, LaneMask strays, KernelReport& report);

  // After the first stage. Returns the lanes that are in a cell; the others get NaN.
  LaneMask SettleStarts(LaneMask lanes);
  // Samples a layered grid. Returns the lanes that lack a page.
  LaneMask SampleLayers(int stage, LaneMask lanes, const LaneVectors& local, KernelReport& report);
  // Samples the lanes whose cells have a dry corner.
  void SampleShores(int stage, LaneMask lanes, const LaneVectors& local);
  // The lanes that must walk even if they stay in their cells, as they may reach its shore.
  [[nodiscard]] LaneMask MayLand(int stage) const;
  // After the walk to the steps' ends, blocks each step whose walk met an obstacle.
  void NoteObstacles(LaneMask lanes);

 private:
  enum class Held : uint8_t { kYes, kClosed, kMissed };

  Held Hold(int lane, bool is_known_open);
  [[nodiscard]] Target TargetOf(int stage, int lane) const;
  // `end` has the local coordinates of the step's end.
  [[nodiscard]] LayerTravel TravelOf(int lane, const Vec3& end) const;

  const KernelSetup& setup_;
  Lanes& lanes_;
  CurvilinearState& state_;
  LaneCells& cells_;
  LaneVectors& position_;
  const LaneValues& time_weight_;
  CurvilinearView view_;
  LaneMask obstructed_ = 0;  // In the last walk.
  bool is_layered_ = state_.geometry.is_layered();
};

}  // namespace sluice
