#include "Core/Grid/Join.h"

#include <map>

namespace sluice {
namespace {

using Pieces = std::span<const GridPiece>;

Box BoxOf(const JoinedGrid& joined, Pieces pieces, size_t at) {
  return Shifted(pieces[at].grid.PointBox(), joined.starts[at]);
}

Index3 CornerOf(const Box& box, int corner) {
  Index3 index = box.begin;
  for (int axis = 0; axis < 3; ++axis) index[axis] += (corner >> axis & 1) * (box.Size(axis) - 1);
  return index;
}

// `starts` are in any common indices.
std::optional<JoinedGrid> Placed(Pieces pieces, const std::vector<Index3>& starts) {
  Box extent;
  for (size_t at = 0; at < pieces.size(); ++at) {
    extent = Hull(extent, Shifted(pieces[at].grid.PointBox(), starts[at]));
  }
  if (std::ranges::max(extent.Sizes()) > kMaxPointsPerAxis) return std::nullopt;
  JoinedGrid joined{pieces[0].grid, starts};
  joined.grid.first_index = extent.begin;
  joined.grid.points = extent.Sizes();
  CheckGridSize(joined.grid.points);
  for (Index3& start : joined.starts) {
    for (int axis = 0; axis < 3; ++axis) start[axis] -= extent.begin[axis];
  }
  for (int axis = 0; axis < 3 && joined.grid.kind == GridKind::kRectilinear; ++axis) {
    std::vector<double>& all = joined.grid.coordinates[axis];
    all.resize(joined.grid.points[axis]);
    for (size_t at = 0; at < pieces.size(); ++at) {
      std::ranges::copy(pieces[at].grid.coordinates[axis], all.begin() + joined.starts[at][axis]);
    }
  }
  return joined;
}

bool AgreeWhereTheyMeet(const JoinedGrid& joined, Pieces pieces) {
  std::map<Index3, Vec3> points;
  std::map<Index3, Index3> ends;  // Pieces that start together are copies.
  for (size_t at = 0; at < pieces.size(); ++at) {
    const Box box = BoxOf(joined, pieces, at);
    if (ends.try_emplace(box.begin, box.end).first->second != box.end) return false;
    const std::array<Vec3, 8>& corners = pieces[at].corners;
    const double slack = 1e-6 * (Norm(corners[0]) + Norm(corners[7]));
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3& first = points.try_emplace(CornerOf(box, corner), corners[corner]).first->second;
      if (Norm(first - corners[corner]) > slack) return false;
    }
  }
  return true;
}

std::optional<JoinedGrid> JoinByExtent(Pieces pieces) {
  std::vector<Index3> starts;
  for (const GridPiece& piece : pieces) starts.push_back(piece.grid.first_index);
  auto joined = Placed(pieces, starts);
  for (size_t at = 0; joined && at < pieces.size(); ++at) {
    if (Crop(joined->grid, BoxOf(*joined, pieces, at)) != pieces[at].grid) return std::nullopt;
  }
  if (joined && joined->grid.kind == GridKind::kCurvilinear &&
      !AgreeWhereTheyMeet(*joined, pieces)) {
    return std::nullopt;
  }
  return joined;
}

// The whole takes the origin and indices of the piece at its lower corner.
std::optional<JoinedGrid> JoinImagesByPlace(Pieces pieces) {
  constexpr double kSlackCells = 1e-4;
  const Grid& first = pieces[0].grid;
  Matrix3 edges{};
  for (int axis = 0; axis < 3; ++axis) {
    edges[axis] = first.spacing[axis] * Multiply(first.direction, kIdentity[axis]);
  }
  std::vector<Index3> starts;
  for (const GridPiece& piece : pieces) {
    const Vec3 place = Multiply(Reciprocal(edges), piece.corners[0] - pieces[0].corners[0]);
    Index3& start = starts.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      const double drift = (piece.grid.spacing[axis] / first.spacing[axis] - 1) *
                           static_cast<double>(piece.grid.points[axis] - 1);
      if (!(std::abs(place[axis] - std::round(place[axis])) + std::abs(drift) <= kSlackCells) ||
          std::abs(place[axis]) > kMaxPointsPerAxis || piece.grid.direction != first.direction) {
        return std::nullopt;
      }
      start[axis] = std::llround(place[axis]);
    }
  }
  auto joined = Placed(pieces, starts);
  if (!joined) return std::nullopt;
  const auto lowest = std::ranges::find(joined->starts, Index3{});
  if (lowest == joined->starts.end()) return std::nullopt;
  const Index3 points = joined->grid.points;
  joined->grid = pieces[lowest - joined->starts.begin()].grid;
  joined->grid.points = points;
  return joined;
}

std::optional<JoinedGrid> JoinAxesByValue(Pieces pieces) {
  std::vector<Index3> starts(pieces.size());
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& first = pieces[0].grid.coordinates[axis];
    const double sign = first.back() < first.front() ? -1 : 1;
    std::vector<double> all;
    for (const GridPiece& piece : pieces) {
      for (const double x : piece.grid.coordinates[axis]) all.push_back(sign * x);
    }
    if (!std::ranges::all_of(all, [](double x) { return std::isfinite(x); })) return std::nullopt;
    std::ranges::sort(all);
    all.erase(std::unique(all.begin(), all.end()), all.end());
    for (size_t at = 0; at < pieces.size(); ++at) {
      const double x = sign * pieces[at].grid.coordinates[axis][0];
      starts[at][axis] = std::ranges::lower_bound(all, x) - all.begin();
    }
  }
  auto joined = Placed(pieces, starts);
  for (size_t at = 0; joined && at < pieces.size(); ++at) {
    const Grid part = Crop(joined->grid, BoxOf(*joined, pieces, at));
    if (part.coordinates != pieces[at].grid.coordinates) return std::nullopt;
  }
  return joined;
}

}  // namespace

std::optional<JoinedGrid> Join(Pieces pieces) {
  const GridKind kind = pieces[0].grid.kind;
  if (pieces.size() == 1) return JoinedGrid{pieces[0].grid, {Index3{}}};
  for (const GridPiece& piece : pieces) {
    if (piece.grid.kind != kind) return std::nullopt;
  }
  if (auto joined = JoinByExtent(pieces); joined || kind == GridKind::kCurvilinear) return joined;
  return kind == GridKind::kImage ? JoinImagesByPlace(pieces) : JoinAxesByValue(pieces);
}

bool IsCovered(const JoinedGrid& joined, Pieces pieces, bool takes_flat_pieces) {
  std::vector<Box> missing{joined.grid.Samples(Centering::kCells, joined.grid.PointBox())};
  for (size_t at = 0; at < pieces.size(); ++at) {
    const Box cells = joined.grid.Samples(Centering::kCells, BoxOf(joined, pieces, at));
    if (cells.Empty() && !takes_flat_pieces) return false;
    for (const Box& box : std::exchange(missing, {})) Subtract(box, cells, missing);
  }
  return missing.empty();
}

std::array<Vec3, 8> CornersOf(const JoinedGrid& joined, Pieces pieces) {
  std::array<Vec3, 8> corners{};
  for (size_t at = 0; at < pieces.size(); ++at) {
    for (int corner = 0; corner < 8; ++corner) {
      if (CornerOf(BoxOf(joined, pieces, at), corner) == CornerOf(joined.grid.PointBox(), corner))
        corners[corner] = pieces[at].corners[corner];
    }
  }
  return corners;
}

}  // namespace sluice
