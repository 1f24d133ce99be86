// Compiles the stepper for unstructured meshes, once for each instruction set.
#include "Core/Geometry/Unstructured/ColumnLanes.h"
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
  static constexpr bool kTakesLongSteps = false;

  alignas(64) LaneVectors position;
  alignas(64) LaneValues time_weight{};

  MeshSampler(const KernelWork& work, State& state)
      : mesh_(work, state, position, time_weight), lanes_(work.lanes) {
    if (state.geometry.levels() > 1) columns_.emplace(work, state, position, time_weight);
  }

  HWY_NOINLINE HWY_FLATTEN LaneMask Evaluate(int stage, LaneMask wanted, KernelReport& report) {
    if (columns_) columns_->Flatten();
    const LaneMask missed = mesh_.Evaluate(stage, wanted, report);
    return columns_ ? missed | columns_->Lift(stage, wanted & ~missed, report) : missed;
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
    const Values cells = Get(moves_[0], at);
    return columns_ ? hn::Max(cells, hn::Abs(z) * Get(lanes_.layers_per_length, at)) : cells;
  }

 private:
  alignas(64) LaneVectors moves_;
  MeshLanes mesh_;
  std::optional<ColumnLanes> columns_;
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
