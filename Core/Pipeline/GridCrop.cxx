#include "Core/Pipeline/GridCrop.h"

#include "Core/ParticleFiles/Particles.h"

namespace sluice {
namespace {

// A fraction of a cell's width. Bounds that end on a grid line, but for rounding, do not take the
// next cell.
constexpr double kCropSlack = 1e-6;

bool CellMeets(const ValueRange& cell, const ValueRange& wanted) {
  const double slack = kCropSlack * (cell.high - cell.low);
  if (wanted.high - wanted.low <= 2 * slack || slack == 0) return cell.Meets(wanted);
  return cell.low + slack < wanted.high && wanted.low < cell.high - slack;
}

}  // namespace

Box StraightPointsWithin(const Bounds& bounds, const Grid& grid, const Conventions& conventions) {
  Box points = grid.PointBox();
  for (int axis = 0; axis < (conventions.vertical.empty() ? 3 : 2); ++axis) {
    if (grid.IsFlat(axis)) continue;
    const Vec3 along{grid.direction[0][axis], grid.direction[1][axis], grid.direction[2][axis]};
    ValueRange wanted{0, 0};
    for (int world = 0; world < 3; ++world) {
      wanted.low += std::min(along[world] * bounds.low[world], along[world] * bounds.high[world]);
      wanted.high += std::max(along[world] * bounds.low[world], along[world] * bounds.high[world]);
    }
    const bool is_longitude = axis == 0 && conventions.IsGeographic();
    const double period = is_longitude ? 360 : std::max(conventions.period[axis], 0.0);
    points.begin[axis] = grid.points[axis];
    points.end[axis] = 0;
    for (Index3 at{}; at[axis] < grid.Cells(axis); ++at[axis]) {
      Index3 next = at;
      ++next[axis];
      ValueRange cell;
      cell.Include(Dot(along, grid.PointAt(at)));
      cell.Include(Dot(along, grid.PointAt(next)));
      const auto meets = [&](double shift) {
        return CellMeets(cell, {wanted.low + shift, wanted.high + shift});
      };
      if (!meets(0) && !meets(period) && !meets(-period)) continue;
      points.begin[axis] = std::min(points.begin[axis], at[axis]);
      points.end[axis] = at[axis] + 2;
    }
  }
  return points;
}

Box CurvedPointsWithin(const Bounds& bounds, const StepDescription& step, const Piece& piece) {
  const Grid& grid = step.zones[0].grid;
  const uint32_t coordinates = *FindCoordinates(step.arrays);
  const bool is_layered = !step.conventions.vertical.empty();
  const int axes = is_layered || grid.IsFlat(2) ? 2 : 3;
  const double turn = step.conventions.IsGeographic() ? 360 : 0;
  Box points;
  WithPositions({step.arrays[coordinates]}, piece.arrays[coordinates], [&](const auto* positions) {
    ForEachIndex(grid.Samples(Centering::kCells, piece.valid), [&](const Index3& at) {
      const Box corners = Intersection({at, {at[0] + 2, at[1] + 2, at[2] + 2}}, piece.valid);
      std::array<ValueRange, 3> cell;
      ForEachIndex(corners, [&](const Index3& corner) {
        const Vec3 position = PositionAt(positions, piece.stored.OffsetOf(corner));
        for (int axis = 0; axis < 3; ++axis) cell[axis].Include(position[axis]);
      });
      const auto meets = [&](int axis, double shift) {
        return CellMeets(cell[axis], {bounds.low[axis] + shift, bounds.high[axis] + shift});
      };
      if ((meets(0, 0) || meets(0, turn) || meets(0, -turn)) && meets(1, 0) &&
          (axes == 2 || meets(2, 0))) {
        points = Hull(points, corners);
      }
    });
  });
  return points;
}

void CropStep(const Box& points, StepDescription& step) {
  Grid& grid = step.zones[0].grid;
  Vec3& period = step.conventions.period;
  for (int axis = 0; axis < 3; ++axis) {
    if (points.Size(axis) < grid.points[axis] && period[axis] > 0) period[axis] = -1;
  }
  grid = Crop(grid, points);
  for (FieldValue& value : step.field_data) {
    if (value.info.name != "SluicePeriod") continue;
    value = {{value.info.name, Centering::kPoints, ScalarType::kFloat64}};
    AppendValue(value.tuples, period);
  }
}

void CropPieces(const Box& points, std::vector<Piece>& pieces) {
  const Index3 back{-points.begin[0], -points.begin[1], -points.begin[2]};
  for (Piece& piece : pieces) {
    piece.stored = Shifted(piece.stored, back);
    piece.valid = Shifted(Intersection(piece.valid, points), back);
  }
  std::erase_if(pieces, [&](const Piece& piece) {
    return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
      return piece.valid.Size(axis) < std::min<int64_t>(points.Size(axis), 2);
    });
  });
}

}  // namespace sluice
