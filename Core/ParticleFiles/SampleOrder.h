// The one random order of all of a step's particles, of which every sample is a prefix.
#pragma once

#include "Core/ParticleFiles/ParticleSchema.h"

namespace sluice {

int64_t ParticleCount(const ParticleStep& step);

// How many of the first `prefix` particles each file has: its fair share, rounded up or down at
// random without bias. No share shrinks as the prefix grows.
std::vector<int64_t> SharesOfPrefix(const ParticleStep& step, int64_t prefix);

// How many particles a reader may show.
struct SampleLimits {
  int level = -1;  // -1 is all levels.
  int level_size = 32;
  double level_scale = 2;
  double budget = 0;  // 0 is no limit.

  // Each level l up to `level` adds ranks x level_size x level_scale^l (Kumar et al. 2019, section
  // 3.4). Throws Error, naming the property.
  [[nodiscard]] int64_t Most(int ranks) const;
};

}  // namespace sluice
