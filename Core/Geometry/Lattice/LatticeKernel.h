// One thread's kernel for a lattice.
#pragma once

#include "Core/Geometry/Lattice/LatticeGeometry.h"

namespace sluice {

// Numbers the blocklets for a PageWindow, so that finding one takes no hash: a blocklet's tag is
// its place on each axis times these strides, summed. It is below 2^52.
struct BlockletTags {
  explicit BlockletTags(const Box& blocklets);
  [[nodiscard]] PageRef PageOf(uint64_t tag) const;

  size_t slots;
  Index3 strides;
  bool shares_slots;
};

// How far the searches along a step have come, while it waits for a page.
struct WayProgress {
  std::array<int32_t, 3> crossed{};  // The faces that CheckChord has crossed on each axis.
  int32_t probes = 0;                // Of a SteepnessSearch.
  bool has_met_shore = false;        // See LatticeState::shores.

  bool operator==(const WayProgress&) const = default;
};

// For each slot of the window, a page's tag and an upper bound on how much the velocities at the
// corners of any of its cells differ. See SteepnessSearch.
struct PageSpreads {
  std::array<uint32_t, 2> time_steps{};
  std::vector<uint64_t> tags;
  std::vector<double> spreads;  // NaN if it is not known, or data is missing.
};

// What LatticeSampler keeps from one run to the next.
struct LatticeState {
  const LatticeGeometry& geometry;
  BlockletTags tags;
  PageWindow window;
  bool hides_cells = false;  // See VelocityTransform::MayHideCells.
  std::array<WayProgress, kLanes> ways{};
  std::array<Barrier, kLanes> shores{};  // That CheckChord has found.
  PageSpreads bounds{};                  // For strides.
};

// Runs the stepper with a LatticeSampler, in the best instruction set that this processor has.
KernelReport RunInLattice(const KernelWork& work, LatticeState& state);

class LatticeKernel final : public LaneKernel {
 public:
  LatticeKernel(const LatticeGeometry& geometry, Pager& pager);

  [[nodiscard]] PageWindow& window() override { return state_.window; }
  void Begin(const KernelSetup& setup) override;
  KernelReport Run(const KernelWork& work) override { return RunInLattice(work, state_); }
  [[nodiscard]] std::shared_ptr<const void> Park(int lane) const override;
  void Enter(int lane, const void* parked) override;
  bool RetrySeed(Lanes& lanes, int lane, Particle& particle) const override;
  [[nodiscard]] std::optional<LocalMotion> LocalMotionOf(
      const Lanes& lanes, int lane, std::optional<Vec3> velocity) const override;

 private:
  LatticeState state_;
};

}  // namespace sluice
