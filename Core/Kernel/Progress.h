// Ends the paths that would never end by themselves.
#pragma once

#include "Core/Kernel/Kernel.h"

namespace sluice {

// A particle's progress is reviewed after each so many of its steps.
inline constexpr int64_t kStepsPerReview = 1000;
// With no limit of any kind, a particle that only creeps on stops after this many steps.
inline constexpr int64_t kStepsWithoutLimit = 1'000'000;

struct ReviewTerms {
  bool is_steady = false;
  bool is_endless = false;  // No limit is set, and the field does not end.
  bool diffuses = false;
  bool counts_events = false;  // Each of a particle's `points` earns it as long a path again.
};

// Why the lane's particle should stop after the step that it has just taken, if it should. No rule
// depends on a unit or on the size of the grid, and one with a limit is stopped only if it has all
// but ceased to advance and is over a million steps from that limit, or is at rest for good.
StopReason ReviewProgress(const KernelSetup& setup, const ReviewTerms& terms, const Lanes& lanes,
                          int lane, Particle& particle);

}  // namespace sluice
