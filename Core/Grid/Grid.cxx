#include "Core/Grid/Grid.h"

namespace sluice {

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

Grid Join(std::span<const Grid> parts) {
  Box extent;
  for (const Grid& part : parts) extent = Hull(extent, part.Extent());
  Grid whole = parts[0];
  whole.first_index = extent.begin;
  whole.points = extent.Sizes();
  CheckGridSize(whole.points);
  for (int axis = 0; axis < 3 && whole.kind == GridKind::kRectilinear; ++axis) {
    whole.coordinates[axis].resize(whole.points[axis]);
    for (const Grid& part : parts) {
      std::ranges::copy(part.coordinates[axis], whole.coordinates[axis].begin() +
                                                    (part.first_index[axis] - extent.begin[axis]));
    }
  }
  for (const Grid& part : parts) {
    if (Crop(whole, whole.FromExtent(part.Extent())) == part) continue;
    throw Error("Input: its pieces disagree about the grid's origin, spacing or coordinates, or ",
                "one of these is NaN. Apply Resample To Image first.");
  }
  return whole;
}

std::string Describe(const Grid& grid) {
  return Text(grid.kind == GridKind::kImage ? "an image of " : "a rectilinear grid of ",
              grid.points[0], " x ", grid.points[1], " x ", grid.points[2], " points");
}

}  // namespace sluice
