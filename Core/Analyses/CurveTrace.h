// Streamlines and pathlines: particles from seeds, with their curves and their ends.
#pragma once

#include <optional>

#include "Core/Analyses/Releases.h"
#include "Core/Scheduling/ArraySampling.h"
#include "Core/Scheduling/FlowField.h"

namespace sluice {

// The path of a particle that has two points or more.
struct Curve {
  int64_t seed_id = 0;
  int64_t particle_id = 0;
  double release_time = 0;
  int64_t particle = 0;  // Its place on its home rank, the one that it was dealt to.
  int64_t points = 0;
  int home = 0;
  int8_t direction = 1;
  StopReason reason = StopReason::kNone;
};

struct TracedCurves : SeededParticles {
  int sample_width = 0;
  std::vector<double> end_samples;  // NaN for a particle that never entered the field.
  // If this is set, the last three samples of each point of a curve are its vorticity.
  std::optional<Vec3> vorticity_offsets{};

  // The curves that this rank outputs, by seed id. It may have stolen their particles.
  std::vector<Curve> curves;
  std::map<int, std::unique_ptr<CurveLog>> logs;  // By home rank. Empty if no curves are kept.
};

// Collective. `seeds` are those this rank starts with; they are dealt out anew.
// With a destination, only the particles that reach it have curves.
TracedCurves TraceCurves(FlowField& field, std::vector<Seed> seeds, const Releases& releases,
                         std::span<const Interval> intervals, const TraceOptions& options);

}  // namespace sluice
