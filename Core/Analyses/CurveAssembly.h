// Sorts recorded points into whole curves, in memory that the caller provides.
#pragma once

#include "Core/Analyses/CurveTrace.h"

namespace sluice {

// The place of each curve's first point, and then the total.
std::vector<int64_t> CurveOffsets(const TracedCurves& traced);

// Where the values of one sampled array go.
struct SampleColumn {
  void* values = nullptr;
  int components = 1;
  bool is_float = false;

  // Stores tuple `index` from `samples`, and returns the samples that follow.
  const double* Take(const double* samples, int64_t index) const {
    if (is_float) {
      std::transform(samples, samples + components,
                     static_cast<float*>(values) + index * components,
                     [](double value) { return static_cast<float>(value); });
    } else {
      std::copy_n(samples, components, static_cast<double*>(values) + index * components);
    }
    return samples + components;
  }
};

// Each has room for all points. Positions and velocities are in the world.
struct CurveBuffers {
  Vec3* positions = nullptr;
  double* times = nullptr;     // Signed, from release.
  void* velocities = nullptr;  // Floats if the log's are.
  std::vector<SampleColumn> samples;
  Vec3* own_velocities = nullptr;  // If the log has them.
};

// Inside Job::Together. Empties the logs.
void AssembleCurves(Job& job, const GridBasis& basis, TracedCurves& traced,
                    std::span<const int64_t> offsets, const CurveBuffers& out);

}  // namespace sluice
