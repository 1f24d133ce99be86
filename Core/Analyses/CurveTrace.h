// Streamlines and pathlines: particles from seeds, with their curves and their ends.
#pragma once

#include <optional>

#include "Core/Tracing/FlowField.h"
#include "Core/Tracing/Sampler.h"
#include "Core/Tracing/Seeds.h"

namespace sluice {

// Every seed makes one particle for each time and direction.
struct Releases {
  std::vector<double> times;
  std::vector<int> directions;
};

// `count` times from `start`, `interval` apart in the direction of travel. An interval of 0 spreads
// them evenly over the rest of the data. Throws Error, naming the property.
std::vector<double> ReleaseTimes(std::span<const double> stored_times, double start, int direction,
                                 int64_t count, double interval);

// This rank's particles, by seed, then time, then direction.
struct TracedCurves {
  std::vector<Seed> seeds;
  int64_t particles_per_seed = 1;
  std::vector<Particle> particles;
  int sample_width = 0;
  std::vector<double> end_samples;  // NaN for a particle that never entered the field.
  std::unique_ptr<CurveLog> log;    // Null if no curves are kept.

  [[nodiscard]] int64_t SeedIdOf(int64_t particle) const {
    return seeds[particle / particles_per_seed].id;
  }
};

// Collective. `seeds` are those this rank starts with; they are dealt out anew.
// With a destination, only the particles that reach it have curves.
TracedCurves TraceCurves(FlowField& field, std::vector<Seed> seeds, const Releases& releases,
                         std::span<const Interval> intervals, const TraceOptions& options);

}  // namespace sluice
