#include "Core/Geometry/Lattice/LatticeGeometry.h"

#include "Core/Geometry/Lattice/LatticeKernel.h"
#include "Core/Geometry/Layered/Columns.h"

namespace sluice {
namespace {

constexpr double kMostStrideCells = 24;

// The same points, with a direction matrix that only mirrors axes folded into the spacing.
Grid AlongWorldAxes(Grid grid) {
  for (int axis = 0; axis < 3; ++axis) {
    if (Abs(grid.direction[axis]) != kIdentity[axis]) {
      throw Error(
          "Period, VerticalCoordinate, a map, a sea and the globe need an image that is not "
          "turned. Apply Image Data To Point Set first.");
    }
    grid.spacing[axis] *= grid.direction[axis][axis];
  }
  grid.direction = kIdentity;
  return grid;
}

void ReachPoles(Lattice& lattice) {
  const Axis& latitude = lattice.axis(1);
  const auto reach = [&](double end, double pole) {
    const double cells = std::abs(pole - end) * latitude.Locate(end).cells_per_length;
    return cells <= 1.01 && latitude.low < latitude.high ? pole : end;
  };
  lattice.Extend(1, reach(latitude.low, -kPoleDegrees), reach(latitude.high, kPoleDegrees));
}

// Makes the periodic axes so: those that the user names, and a longitude that goes all the way
// round, in which case a gap of a cell at a pole is closed too. Returns the axes that gain a cell.
std::array<bool, 3> WrapLattice(const Conventions& conventions, Lattice& lattice, Space& space) {
  std::array<bool, 3> closed{};
  for (int index = 0; index < 3; ++index) {
    const Axis& axis = lattice.axis(index);
    if (space.period[index] == 0 || axis.low == axis.high) continue;
    const bool is_global = kTurnDegrees - (axis.high - axis.low) <= 1.5 * axis.EndCellWidth();
    if (conventions.period[index] == 0 && !is_global) continue;
    closed[index] = lattice.Wrap(index, space.period[index]);
    space.wrap_from[index] = axis.low;
  }
  if (space.is_globe && lattice.axis(0).period == kTurnDegrees) ReachPoles(lattice);
  return closed;
}

}  // namespace

LatticeGeometry::LatticeGeometry(Pager& pager, const GeometryRequest& request)
    : StructuredGeometry(pager.source(), request), lattice_(TracedGrid()) {
  const Grid& grid = catalog().grid(0);
  place_ = {lattice_.basis(), lattice_.Walls(), {grid.IsFlat(0), grid.IsFlat(1), grid.IsFlat(2)}};
  space_ = SpaceOf(conventions_, place_.bounds);
  const std::array<bool, 3> closed = WrapLattice(conventions_, lattice_, space_);
  if (is_layered()) {
    lattice_.Extend(2, -kInfinity, kInfinity);
  } else {
    const Axis& z = lattice_.axis(2);
    space_.sea = SurfaceAbove(conventions_, z.high,
                              z.low < z.high ? 1 / z.Locate(z.high).cells_per_length : 0);
    if (space_.sea) lattice_.Extend(2, place_.bounds.low[2], space_.sea->height);
  }
  AdoptTransforms(pager, std::make_shared<Retiling>(catalog(), closed, is_layered()), false);
  MeasureCells();
}

void LatticeGeometry::MeasureCells() {
  for (int index = 0; index < 3; ++index) {
    const Axis& axis = lattice_.axis(index);
    double& mean = thinness_[index];
    mean = std::abs(axis.cells_per_length);
    if (axis.knots.empty()) continue;
    mean = static_cast<double>(axis.cells) / (axis.knots.back() - axis.knots.front());
    for (int64_t cell = 0; cell < axis.cells; ++cell)
      is_graded_[index] |= std::abs((axis.knots[cell + 1] - axis.knots[cell]) * mean - 1) > 0.01;
  }
  thinness_ = Abs(Scaled(thinness_, space_.velocity_scale));
  for (const double rate : thinness_) {
    if (rate > 0) rate_in_longest_ = std::min(rate_in_longest_, rate);
  }
  thinness_ = (1 / rate_in_longest_) * thinness_;
}

Grid LatticeGeometry::TracedGrid() const {
  const Grid& grid = catalog().grid(0);
  if (is_layered() && grid.IsFlat(2))
    throw Error("VerticalCoordinate needs more than one level along the grid's third index.");
  if (is_layered()) return AlongWorldAxes(LowestLayer(grid));
  const bool needs_world_axes = conventions_.IsGeographic() || Largest(conventions_.period) > 0 ||
                                !conventions_.map_scale.empty() || conventions_.has_sea_surface;
  return needs_world_axes ? AlongWorldAxes(grid) : grid;
}

FieldResolution LatticeGeometry::ResolutionOver(const Bounds& bounds) const {
  FieldResolution resolution = ResolutionByIndices();
  for (int axis = 0; axis < 3; ++axis)
    resolution.cell_size[axis] =
        bounds.Size()[axis] / static_cast<double>(catalog().grid(0).Cells(axis));
  return resolution;
}

bool LatticeGeometry::MayReach(const Vec3& point, int axis, const Bounds& bounds) const {
  if (axis == 2 && is_layered()) return Geometry::MayReach(point, axis, bounds);
  Vec3 in_grid = point;
  return Admit(in_grid).zone != Location::kOutside;
}

FieldTerms LatticeGeometry::TermsAt(const std::array<uint32_t, 2>& time_steps) const {
  FieldTerms terms = StructuredGeometry::TermsAt(time_steps);
  // Only at points does a thin jet show in the cells on both sides of it.
  if (!is_layered() && transform().layout(0).centering == Centering::kPoints) {
    terms.most_cells = MostCellsForSize();
    if (space_.IsEuclidean() && is_graded_ == std::array<bool, 3>{} &&
        terms.most_cells > kClassical.most_cells)
      terms.most_stride_cells = std::min(2 * MostCellsForSize(), kMostStrideCells);
  }
  const Bounds walls = lattice_.Walls();
  for (int axis = 0; axis < 3; ++axis) {
    if (std::isinf(walls.low[axis])) continue;
    terms.walls.low[axis] = walls.low[axis];
    terms.walls.high[axis] = walls.high[axis];
    terms.outer_walls.low[axis] = walls.low[axis] - lattice_.axis(axis).slack;
    terms.outer_walls.high[axis] = walls.high[axis] + lattice_.axis(axis).slack;
  }
  return terms;
}

std::unique_ptr<LaneKernel> LatticeGeometry::MakeKernel(Pager& pager) const {
  return std::make_unique<LatticeKernel>(*this, pager);
}

Location LatticeGeometry::Admit(Vec3& seed) const {
  if (!std::isfinite(seed[0] + seed[1] + seed[2])) return {Location::kOutside};
  for (Vec3 point : {basis().PointToGrid(seed), basis().PointToGrid(space_.Wrapped(seed))}) {
    if (!lattice_.Admit(point)) continue;
    seed = point;
    return {is_layered() ? Location::kUnknown : 0};
  }
  return {Location::kOutside};
}

uint64_t LatticeGeometry::LastOrder() const {
  const Index3 counts = tiling(0).Blocklets().end;
  return MortonCode({counts[0] - 1, counts[1] - 1, counts[2] - 1});
}

LatticeGeometry::CellWeights LatticeGeometry::WeightsAt(const PageRef& /*page*/,
                                                        const Frames& /*frames*/,
                                                        const SamplePoint& point) const {
  CellWeights place;
  for (int axis = 0; axis < 3; ++axis) {
    const AxisPlace along = lattice_.axis(axis).Locate(point.position[axis]);
    place.cell[axis] = along.cell % tiling(0).cells()[axis];
    place.weights[axis] = std::clamp(along.weight, 0.0, 1.0);
  }
  return place;
}

}  // namespace sluice
