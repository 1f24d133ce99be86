// Compiles the stepper for unstructured meshes, once for each instruction set.
#include "Core/Geometry/Unstructured/MeshLanes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Core/Geometry/Unstructured/MeshStepping.cxx"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "Core/Kernel/Stepper-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

// Samples carry their own rates, so that a parked particle keeps them.
class MeshSampler {
 public:
  using State = MeshState;
  static constexpr bool kLooksAhead = false;

  alignas(64) LaneVectors position;
  alignas(64) LaneValues time_weight{};

  MeshSampler(const KernelWork& work, State& state)
      : mesh_(work, state, position, time_weight), lanes_(work.lanes) {}

  HWY_NOINLINE HWY_FLATTEN LaneMask Evaluate(int stage, LaneMask wanted, KernelReport& report) {
    return mesh_.Evaluate(stage, wanted, report);
  }
  LaneMask Check(LaneMask wanted, KernelReport& report) {
    return Evaluate(kEndOfStep, wanted, report);
  }
  void Conclude(LaneMask accepted, LaneMask rejected) { mesh_.Conclude(accepted, rejected); }

  static HWY_INLINE void KeepScale(Values, size_t) {}
  static HWY_INLINE Values CellsPerTime(Values, Values, Values, Values extra, size_t) {
    return extra;
  }
  [[nodiscard]] HWY_INLINE Values PeakRate(size_t at) const {
    Values peak;
    Values unused;
    hn::LoadInterleaved4(Across(), lanes_.peak[at].data(), peak, unused, unused, unused);
    return peak;
  }
  [[nodiscard]] Values InCells(Values x, Values y, Values z, size_t at) {
    Put(x, moves_[0], at);
    Put(y, moves_[1], at);
    Put(z, moves_[2], at);
    for (int lane = static_cast<int>(at); lane < static_cast<int>(at + Width()); ++lane)
      moves_[0][lane] = mesh_.InCells(lane, At(moves_, lane));
    return Get(moves_[0], at);
  }

 private:
  alignas(64) LaneVectors moves_;
  MeshLanes mesh_;
  const Lanes& lanes_;
};

KernelReport RunMesh(const KernelWork& work, MeshState& state) {
  return RunKernel<MeshSampler>(work, state);
}

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sluice {

HWY_EXPORT(RunMesh);

KernelReport RunInMesh(const KernelWork& work, MeshState& state) {
  return HWY_DYNAMIC_DISPATCH(RunMesh)(work, state);
}

}  // namespace sluice
#endif
