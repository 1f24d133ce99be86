// Sees every step of every particle, without keeping its curve.
#pragma once

#include "Core/Kernel/Lanes.h"

namespace sluice {

// Consecutive steps of one particle, in grid coordinates. Each step is seen once, but how they fall
// into runs depends on the threads and the pages.
struct StepRun {
  int thread;
  int64_t place;  // In its group.
  Particle& particle;
  int64_t first_step;
  int steps;
  // It has one more position and age than steps, and the fluid's velocity at the start of each.
  const Trails::Trail& trail;
};

class StepWatcher {
 public:
  virtual ~StepWatcher() = default;

  // Called on any thread, for different particles at once. It may count in Particle::points, which
  // travels with a particle that is stolen.
  virtual void See(const StepRun& run) = 0;
  // If this is above 0, a particle stops soon after its `points` have reached it.
  [[nodiscard]] virtual int64_t EnoughPoints() const { return 0; }
};

}  // namespace sluice
