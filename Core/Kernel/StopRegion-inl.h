// Finds the steps that enter a StopRegion.
#if defined(SLUICE_KERNEL_STOP_REGION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_STOP_REGION_INL_H
#undef SLUICE_KERNEL_STOP_REGION_INL_H
#else
#define SLUICE_KERNEL_STOP_REGION_INL_H
#endif

#include "Core/Kernel/Vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

// Returns the steps whose chords stay out of the setup's region, and sets Lanes::entry.
HWY_NOINLINE inline Mask MissesRegion(const KernelSetup& setup, Lanes& lanes, size_t at) {
  const GridBasis& basis = *setup.basis;
  const Bounds& box = setup.region->box;
  const Vec3 origin = basis.PointToWorld({});
  Values enters = All(0);
  Values leaves = All(1);
  for (int world = 0; world < 3; ++world) {
    Values from = All(origin[world]);
    Values to = from;
    for (int axis = 0; axis < 3; ++axis) {
      const Values share = All(basis.VectorToWorld(kIdentity[axis])[world]);
      from = hn::MulAdd(share, Get(lanes.position[axis], at), from);
      to = hn::MulAdd(share, Get(lanes.end[axis], at), to);
    }
    const Values away = All(0.5) * (from + to) - All(box.Centre()[world]);
    const Values periods = away - Nearest(away, setup.space->period[world]);
    const Values low = All(box.low[world]) + periods;
    const Values high = All(box.high[world]) + periods;
    const Values at_low = (low - from) / (to - from);
    const Values at_high = (high - from) / (to - from);
    const Mask is_level = to == from;
    const Values level_entry =
        hn::IfThenElse(hn::And(from >= low, from <= high), All(0), All(kInfinity));
    enters = hn::Max(enters, hn::IfThenElse(is_level, level_entry, hn::Min(at_low, at_high)));
    leaves = hn::Min(leaves, hn::IfThenElse(is_level, All(1), hn::Max(at_low, at_high)));
  }
  Put(hn::IfThenElse(enters <= leaves, enters, All(kInfinity)), lanes.entry, at);
  return hn::Not(enters <= leaves);
}

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
