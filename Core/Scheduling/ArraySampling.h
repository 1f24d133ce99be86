// Interpolates other arrays at points that particles have passed.
#pragma once

#include "Core/Scheduling/FlowField.h"

namespace sluice {

// Points of one particle within one interval, and where their samples go.
struct Probe {
  const Particle* particle = nullptr;
  const Vec3* positions = nullptr;
  const double* ages = nullptr;
  int64_t points = 0;
  double* samples = nullptr;            // For each point, the components of all the arrays in turn.
  const Location* locations = nullptr;  // If null, the particle's own serves all points.
};

inline Probe ProbeOf(Segment& segment, const Particle& particle) {
  return {&particle,         segment.Positions(),
          segment.Ages(),    segment.points,
          segment.Samples(), segment.has_locations ? segment.Locations() : nullptr};
}

// The values that `arrays` give each point.
int SampleWidth(const Catalog& catalog, std::span<const uint32_t> arrays);

// Inside FlowField::Together, for its sample arrays. Sampling after a sweep keeps other arrays out
// of the kernels, and reads each of their pages once. See Geometry::Sample.
// Each point's samples are followed by `spare` more values, which are set to NaN.
void SampleAlong(const FlowField& field, const Interval& interval, std::span<const Probe> probes,
                 int spare = 0);

}  // namespace sluice
