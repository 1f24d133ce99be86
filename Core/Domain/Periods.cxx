#include "Core/Domain/Periods.h"

#include "Core/Domain/GridPoints.h"

namespace sluice {
namespace {

constexpr double kTurn = 360;
constexpr double kPole = 90;

void ReachPoles(Lattice& lattice) {
  const Axis& latitude = lattice.axis(1);
  const auto reach = [&](double end, double pole) {
    const double cells = std::abs(pole - end) * latitude.Locate(end).cells_per_length;
    return cells <= 1.01 && latitude.low < latitude.high ? pole : end;
  };
  lattice.Extend(1, reach(latitude.low, -kPole), reach(latitude.high, kPole));
}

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

Space SpaceOf(const Conventions& conventions, const Bounds& bounds) {
  const double seconds = conventions.SecondsPerTimeUnit();
  const double meters = conventions.MetersPerLengthUnit();
  Space space{conventions.IsGeographic(), (seconds / meters) * Vec3{1, 1, 1}};
  for (int axis = 0; axis < 3; ++axis) space.period[axis] = std::max(conventions.period[axis], 0.0);
  if (conventions.vertical_unit > 0) space.velocity_scale[2] = seconds / conventions.vertical_unit;
  space.length_per_z = conventions.MetersPerUnitOfZ() / meters;
  if (!conventions.map_scale.empty()) space.map = &conventions.map_scale;
  if (space.is_globe) {
    if (std::max(-bounds.low[1], bounds.high[1]) > kPole + 1e-3) {
      throw Error("Coordinates is Geographic, but y runs from ", bounds.low[1], " to ",
                  bounds.high[1], ". Longitude must be x and latitude y, both in degrees.");
    }
    space.velocity_scale[0] = space.velocity_scale[1] = seconds / kMetersPerDegree;
    space.length_per_degree = kMetersPerDegree / meters;
    if (conventions.period[0] == 0) space.period[0] = kTurn;
  }
  for (int axis = 0; axis < 3; ++axis) {
    const double spare = space.period[axis] - bounds.Size()[axis];
    space.wrap_from[axis] =
        bounds.low[axis] - (std::abs(spare) > 1e-6 * space.period[axis] ? spare / 2 : 0);
  }
  return space;
}

std::array<bool, 3> WrapLattice(const Conventions& conventions, Lattice& lattice, Space& space) {
  std::array<bool, 3> closed{};
  for (int index = 0; index < 3; ++index) {
    const Axis& axis = lattice.axis(index);
    if (space.period[index] == 0 || axis.low == axis.high) continue;
    const bool is_global = kTurn - (axis.high - axis.low) <= 1.5 * axis.EndCellWidth();
    if (conventions.period[index] == 0 && !is_global) continue;
    closed[index] = lattice.Wrap(index, space.period[index]);
    space.wrap_from[index] = axis.low;
  }
  if (space.is_globe && lattice.axis(0).period == kTurn) ReachPoles(lattice);
  return closed;
}

// Longitude is greatest and least on a zone's perimeter, or else that goes all the way round.
Bounds WithoutLongitudeJump(const Mesh& mesh, PageSource& origin, uint32_t step, Bounds bounds) {
  if (!mesh.space().is_globe || bounds.Size()[0] <= kTurn / 2) return bounds;
  std::vector<double> longitudes;
  double widest_cell = 0;
  for (uint32_t zone = 0; zone < mesh.catalog().ZoneCount(); ++zone) {
    if (!mesh.part(zone).is_traced) continue;
    const std::vector<Vec3> points =
        ReadPoints(mesh, origin, step, zone, Perimeter(mesh.catalog().grid(zone)));
    for (size_t at = 0; at < points.size(); ++at) {
      longitudes.push_back(std::remainder(points[at][0], kTurn));
      if (at > 0)
        widest_cell = std::max(widest_cell,
                               std::abs(std::remainder(points[at][0] - points[at - 1][0], kTurn)));
    }
  }
  std::ranges::sort(longitudes);
  longitudes.push_back(longitudes.front() + kTurn);
  for (size_t at = 1; at < longitudes.size(); ++at) {
    const double gap = longitudes[at] - longitudes[at - 1];
    if (gap <= kTurn - bounds.Size()[0] + 2 * widest_cell) continue;
    bounds.low[0] = std::remainder(longitudes[at], kTurn);
    bounds.high[0] = bounds.low[0] + (kTurn - gap);
  }
  return bounds;
}

// An index is closed if the way on from its last point to its first is like its first cell.
Closure FindClosure(const Mesh& mesh, PageSource& origin, uint32_t step, const Bounds& bounds,
                    Space& space) {
  constexpr double kMostCells = 4;
  Closure closure;
  const Vec3 counted{1, 1, space.is_globe || mesh.is_layered() ? 0.0 : 1.0};
  for (int own = 0; own < mesh.dimensions(); ++own) {
    const int axis = mesh.part(0).axes[own];
    std::vector<Index3> indices(3);
    indices[1][axis] = 1;
    indices[2][axis] = mesh.part(0).cells[axis];
    const std::vector<Vec3> points = ReadPoints(mesh, origin, step, 0, indices);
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
