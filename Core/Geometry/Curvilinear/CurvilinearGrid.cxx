#include "Core/Geometry/Curvilinear/CurvilinearGrid.h"

#include <cassert>

#include "Core/Geometry/Layered/Columns.h"

namespace sluice {
namespace {

int DimensionsOf(const Grid& grid) {
  return static_cast<int>(std::ranges::count_if(grid.points, [](int64_t n) { return n > 1; }));
}

}  // namespace

Trilinear CellShape::At(double time_weight) const {
  Trilinear shape = start;
  for (int term = 0; motion && term < 8; ++term)
    shape[term] = shape[term] + time_weight * (*motion)[term];
  return shape;
}

CurvilinearGrid::CurvilinearGrid(const Catalog& catalog, uint32_t velocity, bool is_layered)
    : catalog_(catalog), is_layered_(is_layered), parts_(catalog.ZoneCount()) {
  const auto points = FindCoordinates(catalog.arrays);
  has_float_points_ = points && catalog.arrays[*points].type == ScalarType::kFloat32;
  int most = 0;
  for (uint32_t zone = 0; zone < catalog.ZoneCount(); ++zone) {
    if (catalog.arrays[velocity].IsIn(zone))
      most = std::max(most, DimensionsOf(catalog.grid(zone)));
  }
  dimensions_ = is_layered ? most - 1 : most;
  if (dimensions_ < 2) {
    throw Error(is_layered ? "VerticalCoordinate needs more than one point along each of a "
                             "curvilinear or multi-zone grid's three indices."
                           : "The grid's zones are lines or points, and cannot be traced.");
  }
  for (uint32_t zone = 0; zone < catalog.ZoneCount(); ++zone) {
    Part& part = parts_[zone];
    part.is_traced =
        catalog.arrays[velocity].IsIn(zone) && DimensionsOf(catalog.grid(zone)) == most;
    if (!part.is_traced) continue;
    const Grid grid = is_layered ? LowestLayer(catalog.grid(zone)) : catalog.grid(zone);
    part.axes = {0, 1, 2};
    std::stable_partition(part.axes.begin(), part.axes.end(),
                          [&](int axis) { return !grid.IsFlat(axis); });
    part.cells = {grid.Cells(0), grid.Cells(1), grid.Cells(2)};
    if (grid.kind == GridKind::kCurvilinear) continue;
    try {
      part.lattice.emplace(grid);
    } catch (const Error& failure) {
      throw Error("Input, ", Describe(catalog.zones, zone), ": ", failure.what());
    }
    part.bounds = BoundsOf(grid);
  }
}

void CurvilinearGrid::Complete(std::shared_ptr<const Retiling> retiling, const Space& space,
                               const Closure& closure) {
  retiling_ = std::move(retiling);
  space_ = space;
  closure_ = closure;
  for (int axis = 0; axis < 3; ++axis) parts_[0].cells[axis] += closure.closed[axis] ? 1 : 0;
}

CellAddress CurvilinearGrid::AddressOf(const Location& cell) const {
  assert(cell.IsInCell());
  const Index3& size = tiling(cell.zone).cells();
  Index3 blocklet{};
  CellAddress address;
  for (int axis = 0; axis < 3; ++axis) {
    blocklet[axis] = cell.cell[axis] / static_cast<int32_t>(size[axis]);
    address.in_page[axis] = cell.cell[axis] - blocklet[axis] * size[axis];
  }
  address.ref = {.zone = static_cast<uint32_t>(cell.zone), .page = MortonCode(blocklet)};
  return address;
}

CellShape CurvilinearGrid::ShapeOf(const Location& cell, const CellAddress& address,
                                   const Frames& frames) const {
  CellShape shape{ShapeAtStep(cell, address, frames[kPointsSlot])};
  if (frames[kPointsSlot + 1] == nullptr) return shape;
  Trilinear& motion = shape.motion.emplace(ShapeAtStep(cell, address, frames[kPointsSlot + 1]));
  for (int term = 0; term < 8; ++term) motion[term] = motion[term] - shape.start[term];
  if (space_.is_globe) motion[0][0] = space_.Nearest(motion[0][0], 0);
  return shape;
}

Trilinear CurvilinearGrid::ShapeAtStep(const Location& cell, const CellAddress& address,
                                       const std::byte* points) const {
  const Part& part = parts_[cell.zone];
  const Grid& grid = catalog_.grid(cell.zone);
  const Box page = tiling(cell.zone).Page(Centering::kPoints, address.ref.page);
  const Index3 strides{1, page.Size(0), page.Size(0) * page.Size(1)};
  const int64_t lowest = page.OffsetOf(cell.Index());
  const int count = 1 << dimensions_;

  std::array<Vec3, 8> corners;
  for (int corner = 0; corner < count; ++corner) {
    const Index3 up{corner & 1, corner >> 1 & 1, corner >> 2};
    if (points != nullptr) {
      corners[corner] =
          PointAt(points, lowest + up[0] * strides[part.axes[0]] + up[1] * strides[part.axes[1]] +
                              up[2] * strides[part.axes[2]]);
      continue;
    }
    Index3 at = cell.Index();
    for (int own = 0; own < 3; ++own) at[part.axes[own]] += up[own];
    corners[corner] = grid.PointAt(at);
  }
  for (int own = 0; own < dimensions_; ++own) {
    const int axis = part.axes[own];
    if (cell.cell[axis] + 1 < grid.points[axis]) continue;
    for (int corner = 0; corner < count; ++corner) {
      if ((corner >> own & 1) != 0) corners[corner] = corners[corner] + closure_.shifts[axis];
    }
  }
  for (int corner = 0; corner < count && (is_layered_ || space_.is_globe); ++corner) {
    Vec3& point = corners[corner];
    if (is_layered_) point[2] = 0;
    if (space_.is_globe && points != nullptr)
      point[0] = corners[0][0] + space_.Nearest(point[0] - corners[0][0], 0);
  }
  if (dimensions_ == 3) return FromCorners(corners);

  std::copy_n(corners.begin(), 4, corners.begin() + 4);
  Trilinear shape = FromCorners(corners);
  const Vec3 normal = Cross(shape[1], shape[2]);
  shape[4] = (1 / std::sqrt(Norm(normal))) * normal;
  return shape;
}

}  // namespace sluice
