// Compiles the stepper for staggered grids, once for each instruction set.
#include "Core/Geometry/Staggered/StaggeredKernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Core/Geometry/Staggered/StaggeredStepping.cxx"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "Core/Geometry/Staggered/StaggeredSampler-inl.h"
#include "Core/Kernel/Stepper-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

KernelReport RunStaggered(const KernelWork& work, StaggeredState& state) {
  return RunKernel<StaggeredSampler>(work, state);
}

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sluice {

HWY_EXPORT(RunStaggered);

KernelReport RunInStaggered(const KernelWork& work, StaggeredState& state) {
  return HWY_DYNAMIC_DISPATCH(RunStaggered)(work, state);
}

}  // namespace sluice
#endif
