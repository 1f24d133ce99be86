#include "Core/Tracing/Kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Core/Tracing/KernelLattice.cxx"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "Core/Tracing/KernelLattice-inl.h"
#include "Core/Tracing/KernelStepper-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

KernelReport RunLattice(const KernelWork& work) { return RunWith<LatticeSampler>(work); }

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sluice {

HWY_EXPORT(RunLattice);

KernelReport AdvanceInLattice(const KernelWork& work) {
  return HWY_DYNAMIC_DISPATCH(RunLattice)(work);
}

}  // namespace sluice
#endif
