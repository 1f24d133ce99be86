#include "Core/Geometry/Curvilinear/Hexahedron.h"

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

// Where a face has collapsed to a line or a point, as on the axis of a cylinder, the coordinates
// along it mean nothing, and Newton's method cannot find them. A point within its reach of such a
// face is inside, whatever they are. `at` is where the derivatives were taken.
void AllowForCollapse(const Trilinear& shape, const Vec3& at, CellPlace& place) {
  constexpr double kReach = 4 * (0.5 - kNewtonReach);
  const Matrix3 at_centre = EdgesOf(shape);
  for (int along = 0; along < 3; ++along) {
    const double squared = Dot(place.edges[along], place.edges[along]);
    if (squared > 16 * kReach * kReach * Dot(at_centre[along], at_centre[along])) continue;
    const double width = std::sqrt(squared);
    for (int across = 0; across < 3; ++across) {
      if (across == along || std::abs(at[across]) < 0.5 - 2 * kReach) continue;
      // The edge must grow away from that face, or it is another one that has collapsed.
      Vec3 inward = at;
      inward[across] = 0;
      Vec3 lower = inward;
      lower[along] -= 1;
      if (Norm(ValueAt(shape, inward) - ValueAt(shape, lower)) < 100 * width) continue;
      place.slack[along] += kReach * Norm(at_centre[across]) / width;
      place.slack[across] += kReach;
    }
  }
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
  if (Largest(Abs(at)) > 0.49) AllowForCollapse(shape, at, place);
  place.has_converged = std::isfinite(Dot(place.local, place.slack)) &&
                        Largest(moved - place.slack) <= kNewtonLastStep;
  return place;
}

}  // namespace sluice
