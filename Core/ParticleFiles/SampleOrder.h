// The one random order of all of a step's particles, of which every sample is a prefix.
#pragma once

#include "Core/ParticleFiles/ParticleSchema.h"

namespace sluice {

int64_t ParticleCount(const ParticleStep& step);

// A prefix is a number of particles, or in a step that follows ids the limit of their keys. This is
// the one that has them all.
int64_t WholePrefix(const ParticleStep& step);
// How many particles a prefix has; for keys, on average.
int64_t ParticlesIn(const ParticleStep& step, int64_t prefix);

// How many of the first `prefix` particles each file has: its fair share, rounded up or down at
// random without bias. No share shrinks as the prefix grows. A limit of keys is every file's.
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
