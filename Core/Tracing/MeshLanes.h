// What the mesh kernel does for one lane at a time: it gives each its cell.
#pragma once

#include "Core/Tracing/Kernel.h"

namespace sluice {

using LaneTerms = std::array<LaneVectors, 8>;

// The CellState of each lane's cell. It lasts for one interval.
struct alignas(64) LaneCells {
  LaneTerms shape{};
  LaneTerms motion{};
  LaneTerms flow{};
  LaneTerms change{};
  std::array<LaneVectors, 3> gradients{};
  LaneValues stretch{};
  LaneValues peak_rate{};
  std::array<Location, kLanes> held{};
  std::array<CellAddress, kLanes> addresses{};
  LaneMask by_shore = 0;  // These cells have a dry corner, and a ShoreCell in place of their flow.
  std::array<ShoreCell, kLanes> shores{};

  // A vector in the world, along the indices of the lane's zone.
  [[nodiscard]] Vec3 InIndices(const Mesh& mesh, int lane, const Vec3& vector) const;
};

// `position` and `time_weight` are those of the stage being sampled, which is kEndOfStep for a
// step's end. Calls that return lanes that lack a page say in the report which.
class MeshWalker {
 public:
  MeshWalker(const KernelWork& work, LaneVectors& position, const LaneValues& time_weight);

  // Returns the lanes that hold an open cell to try first, and adds to `missed`.
  LaneMask HoldCells(int stage, LaneMask wanted, LaneMask& missed, KernelReport& report);
  // Finds and holds the cells of lanes that are not in theirs. Returns those that lack a page.
  LaneMask WalkOn(int stage, LaneMask strays, KernelReport& report);

  // After the first stage. Returns the lanes that are in a cell; the others get NaN.
  LaneMask SettleStarts(LaneMask lanes);
  // Returns those that lack a page.
  LaneMask SampleLayers(int stage, LaneMask lanes, const LaneVectors& local, KernelReport& report);
  // For the lanes whose cells have a dry corner.
  void SampleShores(int stage, LaneMask lanes, const LaneVectors& local);
  // Those that must walk even if they stay in their cells, as they may reach its shore.
  [[nodiscard]] LaneMask MayLand(int stage) const;
  // After the walk to the end.
  void NoteObstacles(LaneMask lanes);

 private:
  enum class Held : uint8_t { kYes, kClosed, kMissed };

  Held Hold(int lane, bool is_known_open);
  [[nodiscard]] Target TargetOf(int stage, int lane) const;

  const KernelSetup& setup_;
  Lanes& lanes_;
  LaneCells& cells_;
  LaneVectors& position_;
  const LaneValues& time_weight_;
  MeshView view_;
  LaneMask obstructed_ = 0;  // In the last walk.
};

}  // namespace sluice
