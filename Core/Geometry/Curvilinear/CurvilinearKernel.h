// One thread's kernel for a curvilinear grid.
#pragma once

#include "Core/Geometry/Curvilinear/CellWalk.h"
#include "Core/Geometry/Curvilinear/CurvilinearGeometry.h"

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

  [[nodiscard]] Matrix3 GradientsOf(int lane) const {
    return {At(gradients[0], lane), At(gradients[1], lane), At(gradients[2], lane)};
  }
};

// What CurvilinearSampler keeps from one run to the next.
struct CurvilinearState {
  LaneCells cells;
  std::array<Walk, kLanes> walks;
  const CurvilinearGeometry& geometry;
  PageWindow window;
  bool grid_moves = false;
};

// Runs the stepper with a CurvilinearSampler, in the best instruction set that this processor has.
KernelReport RunInCurvilinear(const KernelWork& work, CurvilinearState& state);

class CurvilinearKernel final : public LaneKernel {
 public:
  CurvilinearKernel(const CurvilinearGeometry& geometry, Pager& pager)
      : state_{{}, {}, geometry, PageWindow(pager)} {}

  [[nodiscard]] PageWindow& window() override { return state_.window; }
  void Begin(const KernelSetup& setup) override;
  KernelReport Run(const KernelWork& work) override { return RunInCurvilinear(work, state_); }
  [[nodiscard]] std::shared_ptr<const void> Park(int lane) const override {
    return std::make_shared<Walk>(state_.walks[lane]);
  }
  void Enter(int lane, const void* parked) override;
  // A particle is taken to be in the middle of its cell.
  [[nodiscard]] std::optional<LocalMotion> LocalMotionOf(
      const Lanes& lanes, int lane, std::optional<Vec3> velocity) const override;

 private:
  CurvilinearState state_;
};

}  // namespace sluice
