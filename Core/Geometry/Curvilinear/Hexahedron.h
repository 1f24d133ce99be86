// The trilinear map of a curvilinear cell, and its inverse.
#pragma once

#include "Core/Grid/Vec3.h"

namespace sluice {

// A trilinear function of local coordinates that run from -1/2 to 1/2. Term n is multiplied by the
// coordinates whose bits are set in n, so term 0 is the value at the centre.
using Trilinear = std::array<Vec3, 8>;

// Corner n is on the upper side of the axes whose bits are set in n.
Trilinear FromCorners(std::array<Vec3, 8> corners);

inline Vec3 ValueAt(const Trilinear& terms, const Vec3& local) {
  const auto along_x = [&](int term) { return terms[term] + local[0] * terms[term + 1]; };
  return along_x(0) + local[1] * along_x(2) + local[2] * (along_x(4) + local[1] * along_x(6));
}

// Each coordinate is at most `reach` from the centre. NaN becomes the lower limit.
inline Vec3 WithinCell(Vec3 local, double reach) {
  for (double& x : local) x = x > -reach ? std::min(x, reach) : -reach;
  return local;
}

// The same place in coordinates that run from 0 to 1.
inline Vec3 WeightsOf(const Vec3& local) { return local + Vec3{0.5, 0.5, 0.5}; }

// The derivatives at the centre, one a row.
inline Matrix3 EdgesOf(const Trilinear& shape) { return {shape[1], shape[2], shape[4]}; }

// Newton's method takes its derivatives no farther out than this, where even those of a collapsed
// cell can be inverted. Beyond it, the map is continued as a linear one.
inline constexpr double kNewtonReach = 0.5 - 1e-6;
// It converges quadratically, so after a step this short the error is that of rounding.
inline constexpr double kNewtonLastStep = 1e-6;
inline constexpr int kMaxNewtonSteps = 12;
// A point this many cells outside, or more by rounding, is inside.
inline constexpr double kCellSlack = 1e-9;

// Where a point lies with respect to a cell.
struct CellPlace {
  Vec3 local{};
  Matrix3 edges{};      // There: the derivatives of position, one a row.
  Matrix3 gradients{};  // And those of the local coordinates.
  Vec3 slack{};
  bool has_converged = false;

  // In cells; not above 0 if the point is between the two faces.
  [[nodiscard]] double Excess(int axis) const { return std::abs(local[axis]) - 0.5 - slack[axis]; }
};

// `offset` is from the cell's centre.
CellPlace Invert(const Trilinear& shape, const Vec3& offset);

}  // namespace sluice
