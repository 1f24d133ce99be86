#include "Core/Tracing/Kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Core/Tracing/KernelMesh.cxx"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "Core/Tracing/KernelMesh-inl.h"
#include "Core/Tracing/KernelStepper-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

KernelReport RunMesh(const KernelWork& work) { return RunWith<MeshSampler>(work); }

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sluice {

HWY_EXPORT(RunMesh);

KernelReport AdvanceInMesh(const KernelWork& work) { return HWY_DYNAMIC_DISPATCH(RunMesh)(work); }

}  // namespace sluice
#endif
