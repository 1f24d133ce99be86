#include "Core/Geometry/Staggered/ColumnSearch.h"

#include "Core/Grid/Interpolation.h"

namespace sluice {
namespace {

// How far some cells, whose corners span `size`, may reach beyond those to hold the point. Sides
// that are straight on a polar map bulge towards the pole, and may enclose it.
Vec2 MarginAround(const Vec2& size, const ColumnSearch& search, const Space& space) {
  Vec2 margin{4 * search.slack * size[0], 4 * search.slack * size[1]};
  if (!space.is_globe || std::abs(search.point[1]) < kPolarLatitude - 10) return margin;
  const double from_pole = 90 - std::abs(search.point[1]) + size[1];
  if (size[0] > 90) return {kInfinity, from_pole};
  const double turn = size[0] * kRadiansPerDegree;
  return {margin[0] + search.slack * size[1] / std::max(from_pole * kRadiansPerDegree, 1e-9),
          margin[1] + from_pole * turn * (turn / 8 + search.slack)};
}

bool MayHoldColumn(const FloatBounds& bounds, const ColumnSearch& search, const Space& space) {
  const Vec2 size{double{bounds[3]} - bounds[0], double{bounds[4]} - bounds[1]};
  const Vec2 margin = MarginAround(size, search, space);
  const bool goes_round = space.is_globe && size[0] > kTurnDegrees / 2 - 1;
  return std::ranges::all_of(std::array{1, 0}, [&](int axis) {
    const double apart = space.Nearest(search.point[axis] - bounds[axis] - size[axis] / 2, axis);
    return std::abs(apart) <= size[axis] / 2 + margin[axis] || (axis == 0 && goes_round);
  });
}

// For each cell, at its lowest corner: a bit for each side of the point that all of it lies on.
std::vector<uint8_t> SidesOfColumns(const ColumnSearch& search, const StaggeredGeometry& geometry,
                                    const std::byte* page, const Box& points) {
  const Space& space = geometry.space();
  const int64_t width = points.Size(0);
  std::vector<Vec2> away(width * points.Size(1));
  for (int64_t at = 0; at < std::ssize(away); ++at) {
    const Vec3 corner = geometry.grid().PointAt(page, at);
    away[at] = {corner[0] - search.point[0], corner[1] - search.point[1]};
  }
  Vec2 size{};
  for (const int axis : {0, 1}) {
    const double half = space.period[axis] > 0 ? space.period[axis] / 2 : kInfinity;
    double low = kInfinity;
    double high = -kInfinity;
    for (Vec2& one : away) {
      if (std::abs(one[axis]) > half) one[axis] = space.Nearest(one[axis], axis);
      low = std::min(low, one[axis]);
      high = std::max(high, one[axis]);
    }
    size[axis] = high - low;
  }
  const auto [wide, tall] = MarginAround(size, search, space);
  std::vector<uint8_t> sides(away.size());
  for (uint8_t* out = sides.data(); const auto [x, y] : away) {
    *out++ = static_cast<uint8_t>(unsigned{x > wide} | unsigned{-x > wide} << 1 |
                                  unsigned{y > tall} << 2 | unsigned{-y > tall} << 3);
  }
  uint8_t* const first = sides.data();
  for (const int64_t stride : {int64_t{1}, width}) {
    for (int64_t at = 0, end = std::ssize(sides) - stride; at < end; ++at)
      first[at] &= first[at + stride];
  }
  return sides;
}

void LookInColumns(ColumnSearch& search, const StaggeredGeometry& geometry, const Frames& frames) {
  const Box points = geometry.tiling().Samples(Centering::kPoints, BoxAt(search.at));
  const std::vector<uint8_t> sides = SidesOfColumns(search, geometry, frames[kPointsSlot], points);
  for (auto one = sides.begin(); (one = std::find(one, sides.end(), 0)) != sides.end(); ++one) {
    const Index3 at = points.IndexAt(one - sides.begin());
    if (at[0] + 1 == points.end[0] || at[1] + 1 == points.end[1]) continue;
    const Location cell = Location::Of(0, at);
    const Footprint footprint = geometry.FootprintOf(geometry.CornersOf(cell, frames));
    if (!(std::abs(footprint.area) > 0)) continue;
    const double outside =
        std::max(std::ranges::max(footprint.Beyond(footprint.OffsetOf(search.point))), kCellSlack);
    if (outside > search.slack ||
        std::tuple(outside, cell.cell[1], cell.cell[0]) >=
            std::tuple(search.outside, search.found.cell[1], search.found.cell[0]))
      continue;
    search.found = cell;
    search.outside = outside;
  }
}

}  // namespace

bool ColumnSearch::Continue(StaggeredView& view) {
  const TreeShape tree = view.geometry.catalog().tree(0);
  const int top = tree.TopLevel();
  if (level < 0) level = top;
  while (level <= top) {
    const Frames* frames = view.Find(PageRef{0, level, MortonCode(at)});
    if (frames == nullptr) return false;
    if (level == 0) {
      LookInColumns(*this, view.geometry, *frames);
    } else {
      const Box children = tree.Children(level, at);
      const int64_t count = children.Size(0) * children.Size(1);
      const auto* bounds = reinterpret_cast<const FloatBounds*>((*frames)[kPointsSlot]);
      while (next < count && !MayHoldColumn(bounds[next], *this, view.geometry.space())) ++next;
      if (next < count) {
        at = children.IndexAt(std::exchange(next, 0));
        --level;
        continue;
      }
    }
    const Index3 child = std::exchange(at, TreeShape::ParentOf(at));
    next = tree.Children(++level, at).OffsetOf(child) + 1;
  }
  return true;
}

bool LevelSearch::Continue(StaggeredView& view) {
  const StaggeredGeometry& geometry = view.geometry;
  while (first < last) {
    const Frames* frames =
        view.Find(cell, geometry.has_heights() ? PageRef::kAllPages : PageRef::kOnlyPoints);
    if (frames == nullptr) return false;
    const Footprint footprint = geometry.FootprintOf(geometry.CornersOf(cell, *frames));
    const Vec2 local = footprint.LocalOf(footprint.OffsetOf({point[0], point[1]}));
    const std::array heights{geometry.HeightsOf(cell, *frames, 0),
                             geometry.HeightsOf(cell, *frames, 1)};
    const auto level = [&](size_t from) {
      return Blend(Bilinear(&heights[0][from], local), Bilinear(&heights[1][from], local),
                   time_weight);
    };
    const double share = (point[2] - level(0)) / (level(4) - level(0));
    int32_t& own = cell.cell[2];
    if (!(share > 1)) last = share < 0 ? std::max(own - 1, first) : own;
    if (!(share < 0)) first = share > 1 ? std::min(own + 1, last) : own;
    own = std::exchange(has_seen_last, true) ? (first + last) / 2 : last;
  }
  cell.cell[2] = first;
  return true;
}

}  // namespace sluice
