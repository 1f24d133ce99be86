#include "Core/Grid/GridBasis.h"

#include "Core/Base/Error.h"

namespace sluice {
namespace {

// Files often give a rotation to a few digits, so its transpose is not a good enough inverse.
Matrix3 InverseOfRotation(const Matrix3& m) {
  for (int i = 0; i < 3; ++i) {
    if (Largest(Abs(Multiply(m, m[i]) - kIdentity[i])) <= 2e-3 && std::isfinite(Norm(m[i])))
      continue;
    throw Error(
        "The image's direction matrix shears or scales it, so it cannot be traced. Apply "
        "Resample To Image first.");
  }
  return Transposed(Reciprocal(m));
}

}  // namespace

GridBasis::GridBasis(const Grid& grid)
    : turned_(grid.direction != kIdentity),
      origin_(grid.origin),
      to_world_(grid.direction),
      to_grid_(turned_ ? InverseOfRotation(grid.direction) : kIdentity) {}

Vec3 GridBasis::PointToGrid(const Vec3& point) const {
  return turned_ ? VectorToGrid(point - origin_) : point;
}

Vec3 GridBasis::PointToWorld(const Vec3& point) const {
  return turned_ ? VectorToWorld(point) + origin_ : point;
}

}  // namespace sluice
