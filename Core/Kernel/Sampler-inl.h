// What the stepper needs of a geometry.
#if defined(SLUICE_KERNEL_SAMPLER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_SAMPLER_INL_H
#undef SLUICE_KERNEL_SAMPLER_INL_H
#else
#define SLUICE_KERNEL_SAMPLER_INL_H
#endif

#include <concepts>

#include "Core/Kernel/Vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

// A sampler lives for one run of the kernel. Its State, which its LaneKernel owns, outlives it.
// Arguments named `at` are the first lane of one vector.
template <class S>
concept Sampler = std::constructible_from<S, const KernelWork&, typename S::State&> &&
    requires(S& sampler, int stage, LaneMask lanes, KernelReport& report, Values v, size_t at) {
  // Where and when to sample; the stepper sets both before each call.
  { sampler.position } -> std::same_as<LaneVectors&>;
  { sampler.time_weight } -> std::same_as<LaneValues&>;
  // Sets Lanes::velocity for a stage, to NaN where there is no data, and for stage 0 Lanes::peak
  // and Lanes::location. Returns the lanes that lack a page, which it names in the report.
  { sampler.Evaluate(stage, lanes, report) } -> std::same_as<LaneMask>;
  // With the positions at the steps' ends, blocks the steps that meet an obstacle or notes that
  // they met missing data. Returns the lanes that lack a page.
  { sampler.Check(lanes, report) } -> std::same_as<LaneMask>;
  // Is told which steps were accepted, and which rejected.
  sampler.Conclude(lanes, lanes);
  // Is given the fourth value of each of stage 0's samples.
  sampler.KeepScale(v, at);
  // These measure in cells: a stage's velocity with its fourth value, a move, and the fastest flow
  // around the start.
  { sampler.CellsPerTime(v, v, v, v, at) } -> std::same_as<Values>;
  { sampler.InCells(v, v, v, at) } -> std::same_as<Values>;
  { sampler.PeakRate(at) } -> std::same_as<Values>;
  // If this is true, it has a Prefetch for the cells at its positions.
  { S::kLooksAhead } -> std::convertible_to<bool>;
  // If this is true, it can tell what lies between a step's samples: see LatticeSampler. Otherwise
  // its geometry allows no more than kUsualMostCells.
  { S::kTakesLongSteps } -> std::convertible_to<bool>;
};

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
