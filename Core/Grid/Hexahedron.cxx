#include "Core/Grid/Hexahedron.h"

#include <algorithm>
#include <limits>

namespace sluice {
namespace {

// A thin cell far from the origin knows its own coordinates only roughly.
Vec3 SlackOf(const Trilinear& shape, const Vec3& offset, const Matrix3& gradients) {
  constexpr double kRounding = 16 * std::numeric_limits<double>::epsilon();
  const Vec3 size = Abs(shape[0]) + Abs(offset) + Abs(shape[1]) + Abs(shape[2]) + Abs(shape[4]);
  Vec3 slack{};
  for (int axis = 0; axis < 3; ++axis) {
    slack[axis] = kCellSlack + kRounding * Dot(Abs(gradients[axis]), size);
  }
  return slack;
}

}  // namespace

Trilinear FromCorners(std::array<Vec3, 8> corners) {
  for (int bit = 1; bit < 8; bit *= 2) {
    for (int lower = 0; lower < 8; ++lower) {
      if ((lower & bit) != 0) continue;
      corners[lower | bit] = corners[lower | bit] - corners[lower];
      corners[lower] = corners[lower] + 0.5 * corners[lower | bit];
    }
  }
  return corners;
}

CellPlace Invert(const Trilinear& shape, const Vec3& offset) {
  CellPlace place;
  Vec3 at{};
  Vec3 moved{};
  for (int step = 0; step < kMaxNewtonSteps; ++step) {
    const Vec3 twist = shape[3] + at[2] * shape[7];
    const Vec3 along_y = shape[2] + at[2] * shape[6];
    place.edges = {shape[1] + at[2] * shape[5] + at[1] * twist, along_y + at[0] * twist,
                   shape[4] + at[1] * shape[6] + at[0] * (shape[5] + at[1] * shape[7])};
    place.gradients = Reciprocal(place.edges);
    const Vec3 reached = at[0] * place.edges[0] + at[1] * along_y + at[2] * shape[4];
    place.local = at + Multiply(place.gradients, offset - reached);
    const Vec3 next = WithinCell(place.local, kNewtonReach);
    moved = Abs(next - at);
    at = next;
    if (Largest(moved) <= kNewtonLastStep) break;
  }
  place.slack = SlackOf(shape, offset, place.gradients);
  place.has_converged = std::isfinite(Dot(place.local, place.slack)) &&
                        Largest(moved - place.slack) <= kNewtonLastStep;
  return place;
}

}  // namespace sluice
