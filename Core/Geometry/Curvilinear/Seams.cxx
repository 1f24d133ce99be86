#include "Core/Geometry/Curvilinear/Seams.h"

#include "Core/Geometry/Curvilinear/GridPoints.h"

namespace sluice {
namespace {

// The points round the lowest layer of a zone, in order.
std::vector<Index3> Perimeter(const Grid& grid) {
  const int64_t right = grid.points[0] - 1;
  const int64_t top = grid.points[1] - 1;
  std::vector<Index3> around;
  for (int64_t i = 0; i < right; ++i) around.push_back({i, 0, 0});
  for (int64_t j = 0; j < top; ++j) around.push_back({right, j, 0});
  for (int64_t i = right; i > 0; --i) around.push_back({i, top, 0});
  for (int64_t j = top; j >= 0; --j) around.push_back({0, j, 0});
  return around;
}

}  // namespace

// Longitude is greatest and least on a zone's perimeter, or else that goes all the way round.
Bounds WithoutLongitudeJump(const CurvilinearGrid& curvilinear, PageSource& origin, uint32_t step,
                            Bounds bounds) {
  if (!curvilinear.space().is_globe || bounds.Size()[0] <= kTurnDegrees / 2) return bounds;
  std::vector<double> longitudes;
  double widest_cell = 0;
  for (uint32_t zone = 0; zone < curvilinear.catalog().ZoneCount(); ++zone) {
    if (!curvilinear.part(zone).is_traced) continue;
    const std::vector<Vec3> points =
        ReadPoints(curvilinear, origin, step, zone, Perimeter(curvilinear.catalog().grid(zone)));
    for (size_t at = 0; at < points.size(); ++at) {
      longitudes.push_back(std::remainder(points[at][0], kTurnDegrees));
      if (at > 0)
        widest_cell = std::max(
            widest_cell, std::abs(std::remainder(points[at][0] - points[at - 1][0], kTurnDegrees)));
    }
  }
  std::ranges::sort(longitudes);
  longitudes.push_back(longitudes.front() + kTurnDegrees);
  for (size_t at = 1; at < longitudes.size(); ++at) {
    const double gap = longitudes[at] - longitudes[at - 1];
    if (gap <= kTurnDegrees - bounds.Size()[0] + 2 * widest_cell) continue;
    bounds.low[0] = std::remainder(longitudes[at], kTurnDegrees);
    bounds.high[0] = bounds.low[0] + (kTurnDegrees - gap);
  }
  return bounds;
}

// An index is closed if the way on from its last point to its first is like its first cell.
Closure FindClosure(const CurvilinearGrid& curvilinear, PageSource& origin, uint32_t step,
                    const Bounds& bounds, Space& space) {
  constexpr double kMostCells = 4;
  Closure closure;
  const Vec3 counted{1, 1, space.is_globe || curvilinear.is_layered() ? 0.0 : 1.0};
  for (int own = 0; own < curvilinear.dimensions(); ++own) {
    const int axis = curvilinear.part(0).axes[own];
    std::vector<Index3> indices(3);
    indices[1][axis] = 1;
    indices[2][axis] = curvilinear.part(0).cells[axis];
    const std::vector<Vec3> points = ReadPoints(curvilinear, origin, step, 0, indices);
    const Vec3 edge = -1 * Scaled(counted, space.Nearest(points[0] - points[1]));
    const Vec3 back = Scaled(counted, points[0] - points[2]);
    const Vec3 gap = edge + space.Nearest(back - edge);
    Vec3 shift{};
    for (int world = 0; world < 3; ++world) {
      const double period = space.period[world];
      if (period > 0) shift[world] = period * std::round((gap[world] - back[world]) / period);
    }
    const double cells = Norm(gap) / Norm(edge);
    if (!(cells > 0.05 && cells <= kMostCells && Dot(gap, edge) > 0.5 * Norm(gap) * Norm(edge)) ||
        (shift == Vec3{} && !space.is_globe)) {
      continue;
    }
    closure.closed[axis] = true;
    closure.shifts[axis] = shift;
    for (int world = 0; world < 3; ++world) {
      closure.reach[world] += counted[world] == 0 ? kInfinity : kMostCells * Norm(gap);
      if (shift[world] != 0) space.wrap_from[world] = bounds.low[world];
    }
  }
  return closure;
}

}  // namespace sluice
