// Compiles the stepper for lattices, once for each instruction set.
#include "Core/Geometry/Lattice/LatticeKernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Core/Geometry/Lattice/LatticeStepping.cxx"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include "Core/Geometry/Lattice/LatticeSampler-inl.h"
#include "Core/Kernel/Stepper-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

KernelReport RunLattice(const KernelWork& work, LatticeState& state) {
  return RunKernel<LatticeSampler>(work, state);
}

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sluice {

HWY_EXPORT(RunLattice);

KernelReport RunInLattice(const KernelWork& work, LatticeState& state) {
  return HWY_DYNAMIC_DISPATCH(RunLattice)(work, state);
}

}  // namespace sluice
#endif
