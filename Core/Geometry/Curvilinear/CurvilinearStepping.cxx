// Compiles the stepper for curvilinear grids, once for each instruction set.
#include "Core/Geometry/Curvilinear/CurvilinearKernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Core/Geometry/Curvilinear/CurvilinearStepping.cxx"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "Core/Geometry/Curvilinear/CurvilinearSampler-inl.h"
#include "Core/Kernel/Stepper-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

KernelReport RunCurvilinear(const KernelWork& work, CurvilinearState& state) {
  return RunKernel<CurvilinearSampler>(work, state);
}

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sluice {

HWY_EXPORT(RunCurvilinear);

KernelReport RunInCurvilinear(const KernelWork& work, CurvilinearState& state) {
  return HWY_DYNAMIC_DISPATCH(RunCurvilinear)(work, state);
}

}  // namespace sluice
#endif
