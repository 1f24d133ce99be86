// Arrays whose values are those of another's at other indices.
#pragma once

#include "Core/Sources/InPlace/LazyArray.h"

namespace sluice {

struct IndexShift {
  Index3 size{};    // The source's. With 1, it is the same all along that axis.
  Index3 offset{};  // From an index to the source's.
  // If not 0, the source repeats. What it has beyond a period is a halo at its ends, and is not
  // read.
  Index3 period{};
  std::vector<Index3> moves;  // Of the source at each step, if it moves.
};

// The source's index that stands for any other, along an axis that repeats.
int64_t WithinPeriod(int64_t index, int64_t size, int64_t period);

// Floats or doubles, with NaN beyond the source.
LazyArray ShiftedArray(LazyArray source, IndexShift shift);

// For each index, formula(in, out) is given the source's values from there to `reach` farther on,
// with x fastest. The source has one component, and is read once.
LazyArray Stencilled(const LazyArray& source, const Index3& reach, int components,
                     std::function<void(const double* in, double* out)> formula);
// Those values themselves, as components.
LazyArray Neighbours(const LazyArray& source, const Index3& reach);
// The mean of those that are not NaN.
LazyArray MeanOfNeighbours(const LazyArray& source, const Index3& reach);

}  // namespace sluice
