// One thread's kernel for an unstructured mesh.
#pragma once

#include "Core/Geometry/Unstructured/MeshWalk.h"

namespace sluice {

// What MeshSampler keeps from one run to the next.
struct MeshState {
  const MeshGeometry& geometry;
  PageWindow window;
  std::shared_ptr<const MeshScene> scene{};
  std::array<SideTerms, 2> terms{};
  int sides = 1;
  bool can_predict_pages = false;
  std::array<std::array<MeshWalk, kLanes>, 2> walks{};  // By side and lane.
};

// Runs the stepper with a MeshSampler, in the best instruction set that this processor has.
KernelReport RunInMesh(const KernelWork& work, MeshState& state);

class MeshKernel final : public LaneKernel {
 public:
  MeshKernel(const MeshGeometry& geometry, Pager& pager) : state_{geometry, PageWindow(pager)} {}

  [[nodiscard]] PageWindow& window() override { return state_.window; }
  void Begin(const KernelSetup& setup) override;
  KernelReport Run(const KernelWork& work) override { return RunInMesh(work, state_); }
  [[nodiscard]] std::shared_ptr<const void> Park(int lane) const override;
  void Enter(int lane, const void* parked) override;
  [[nodiscard]] std::optional<LocalMotion> LocalMotionOf(
      const Lanes& lanes, int lane, std::optional<Vec3> velocity) const override;

 private:
  MeshState state_;
};

}  // namespace sluice
