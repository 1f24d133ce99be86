// Compiles the stepper for particles with physics, once for each instruction set.
#include "Core/Kernel/Physics/AnySampler.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Core/Kernel/Physics/BodyStepping.cxx"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "Core/Kernel/Physics/BodyStepper-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

KernelReport RunBodies(const KernelWork& work, AnySampler& sampler) {
  return work.setup.physics->options.is_inertial
             ? Iterate(BodyStepper<Inertial>(work, sampler), work)
             : Iterate(BodyStepper<Massless>(work, sampler), work);
}

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sluice {

HWY_EXPORT(RunBodies);

KernelReport AdvanceBodies(const KernelWork& work, AnySampler& sampler) {
  return HWY_DYNAMIC_DISPATCH(RunBodies)(work, sampler);
}

}  // namespace sluice
#endif
