#include "Core/Grid/Grid.h"

namespace sluice {

Vec3 Grid::PointAt(const Index3& at) const {
  if (kind == GridKind::kRectilinear) {
    return {coordinates[0][at[0]], coordinates[1][at[1]], coordinates[2][at[2]]};
  }
  Vec3 along{};
  for (int axis = 0; axis < 3; ++axis) {
    along[axis] = spacing[axis] * static_cast<double>(first_index[axis] + at[axis]);
  }
  return origin + Multiply(direction, along);
}

void CheckGridSize(const Index3& points) {
  double total = 1;
  bool fits = true;
  for (const int64_t count : points) {
    fits = fits && count >= 1 && count <= kMaxPointsPerAxis;
    total *= static_cast<double>(count);
  }
  if (!fits || total > static_cast<double>(kMaxGridPoints)) {
    throw Error("The grid has ", points[0], " x ", points[1], " x ", points[2],
                " points; the limits are ", kMaxPointsPerAxis, " on an axis and 2^48 in all.");
  }
}

Grid Crop(const Grid& grid, const Box& point_box) {
  Grid part = grid;
  for (int axis = 0; axis < 3; ++axis) {
    part.first_index[axis] += point_box.begin[axis];
    part.points[axis] = point_box.Size(axis);
    if (grid.kind != GridKind::kRectilinear) continue;
    const auto first = grid.coordinates[axis].begin();
    part.coordinates[axis].assign(first + point_box.begin[axis], first + point_box.end[axis]);
  }
  return part;
}

Grid Coarsen(const Grid& grid, const Index3& strides) {
  if (strides == Index3{1, 1, 1}) return grid;
  Grid coarse = grid;
  coarse.first_index = {};
  coarse.points = Coarsen(grid.PointBox(), strides).end;
  if (grid.kind == GridKind::kImage) coarse.origin = grid.PointAt({});
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.kind == GridKind::kImage) coarse.spacing[axis] *= static_cast<double>(strides[axis]);
    if (grid.kind != GridKind::kRectilinear) continue;
    coarse.coordinates[axis].resize(coarse.points[axis]);
    for (int64_t at = 0; at < coarse.points[axis]; ++at) {
      coarse.coordinates[axis][at] = grid.coordinates[axis][at * strides[axis]];
    }
  }
  return coarse;
}

std::string Describe(const Grid& grid) {
  if (grid.kind == GridKind::kUnstructured) return "an unstructured mesh";
  constexpr std::array kKinds{"an image", "a rectilinear grid", "a curvilinear grid"};
  return Text(kKinds[static_cast<int>(grid.kind)], " of ", grid.points[0], " x ", grid.points[1],
              " x ", grid.points[2], " points");
}

}  // namespace sluice
