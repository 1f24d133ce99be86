// One thread's kernel for a staggered grid.
#pragma once

#include "Core/Geometry/Staggered/StaggeredWalk.h"

namespace sluice {

// Each lane's StaggeredCell, laid out for vector instructions.
struct alignas(64) StaggeredColumns {
  using Pair = std::array<LaneValues, 2>;
  using Terms = std::array<LaneValues, 4>;
  struct State {
    std::array<Terms, 2> fluxes{};
    Pair vertical{};
    Terms floor{};
    Terms thickness{};
  };

  Pair centre{};
  Pair along_x{};
  Pair along_y{};
  Pair twist{};
  LaneValues area{};
  State start;
  State change;
  Pair carries{};
  LaneValues peak_flow{};
  LaneValues cells_per_length{};
  std::array<Location, kLanes> locations{};
  LaneMask polar = 0;

  void Set(int lane, const HeldCell& held);
};

// What StaggeredSampler keeps from one run to the next.
struct StaggeredState {
  StaggeredColumns columns;
  std::array<HeldCell, kLanes> held;
  std::array<StaggeredWalk, kLanes> walks;
  const StaggeredGeometry& geometry;
  PageWindow window;
};

// Runs the stepper with a StaggeredSampler, in the best instruction set that this processor has.
KernelReport RunInStaggered(const KernelWork& work, StaggeredState& state);

class StaggeredKernel final : public LaneKernel {
 public:
  StaggeredKernel(const StaggeredGeometry& geometry, Pager& pager)
      : state_{{}, {}, {}, geometry, PageWindow(pager)} {}

  [[nodiscard]] PageWindow& window() override { return state_.window; }
  void Begin(const KernelSetup& setup) override;
  KernelReport Run(const KernelWork& work) override { return RunInStaggered(work, state_); }
  [[nodiscard]] std::shared_ptr<const void> Park(int lane) const override {
    return std::make_shared<StaggeredWalk>(state_.walks[lane]);
  }
  void Enter(int lane, const void* parked) override;
  // A particle is taken to be in the middle of its cell.
  [[nodiscard]] std::optional<LocalMotion> LocalMotionOf(
      const Lanes& lanes, int lane, std::optional<Vec3> velocity) const override;

 private:
  StaggeredState state_;
};

}  // namespace sluice
