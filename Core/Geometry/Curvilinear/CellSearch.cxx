#include "Core/Geometry/Curvilinear/CellSearch.h"

namespace sluice {
namespace {

// A seed is moved no farther than this part of a cell's longest side.
constexpr double kFarthestSeed = 0.01;

class Searcher {
 public:
  Searcher(Search& search, CurvilinearView& view)
      : search_(search), view_(view), grid_(view.curvilinear()), space_(grid_.space()) {}

  bool Run() {
    for (; search_.zone < grid_.catalog().ZoneCount(); ++search_.zone, search_.level = -1) {
      const CurvilinearGrid::Part& part = grid_.part(search_.zone);
      if (search_.level < 0) {
        if (search_.distance == 0) break;
        if (!part.is_traced || search_.zone == search_.skipped_zone ||
            !MayHold(view_.BoundsAt(search_.zone, search_.time_weight), true))
          continue;
        search_.level = grid_.catalog().tree(search_.zone).TopLevel();
        search_.at = {};
        search_.next = 0;
      }
      if (!(part.lattice ? LookInLattice(part) : Descend())) return false;
    }
    if (search_.found.zone == Location::kUnknown) search_.found.zone = Location::kOutside;
    return true;
  }

 private:
  [[nodiscard]] int Axes() const { return grid_.is_layered() ? 2 : 3; }

  // `ends_zone` says that closing cells may lie beyond the bounds.
  [[nodiscard]] bool MayHold(const Bounds& bounds, bool ends_zone) const {
    for (int axis = 0; axis < Axes(); ++axis) {
      const double size = bounds.high[axis] - bounds.low[axis];
      const double reach =
          size / 2 + 2 * search_.slack + (ends_zone ? grid_.closure().reach[axis] : 0);
      const double apart = space_.Nearest(search_.point[axis] - bounds.low[axis] - size / 2, axis);
      // Longitudes that jump by a turn within the bounds lie outside them.
      if (!(std::abs(apart) <= reach) && !(space_.is_globe && axis == 0 && size > 180))
        return false;
    }
    return true;
  }

  bool LookInLattice(const CurvilinearGrid::Part& part) {
    const Vec3 centre = part.bounds.Centre();
    const Vec3 away = search_.point - centre;
    const Vec3 point = search_.point - (away - space_.Nearest(away));
    const Location cell =
        Location::Of(search_.zone, part.lattice->CellOf(part.lattice->basis().PointToGrid(point)));
    const Frames* frames = view_.Find(grid_.AddressOf(cell).ref);
    return frames != nullptr && Consider(cell, *frames);
  }

  bool Descend() {
    const TreeShape tree = grid_.catalog().tree(search_.zone);
    for (const int top = tree.TopLevel(); search_.level <= top;) {
      if (search_.level == 0 && !LookInBlocklets()) return false;
      if (search_.level > 0) {
        const Frames* frames = view_.Find({search_.zone, search_.level, MortonCode(search_.at)});
        if (frames == nullptr) return false;
        if (EnterNextChild(tree, *frames)) continue;
      }
      const Index3 child = std::exchange(search_.at, TreeShape::ParentOf(search_.at));
      search_.next = tree.Children(++search_.level, search_.at).OffsetOf(child) + 1;
    }
    return true;
  }

  bool EnterNextChild(const TreeShape& tree, const Frames& frames) {
    const Box children = tree.Children(search_.level, search_.at);
    const Box all = tree.Nodes(search_.level - 1);
    const bool has_closure = grid_.closure().reach != Vec3{};
    const int64_t count =
        grid_.is_layered() ? children.Size(0) * children.Size(1) : children.Count();
    for (; search_.next < count; ++search_.next) {
      bool ends_zone = false;
      for (int axis = 0; has_closure && axis < 3; ++axis) {
        ends_zone |= grid_.closure().closed[axis] &&
                     children.IndexAt(search_.next)[axis] + 1 == all.end[axis];
      }
      if (!MayHold(ChildBounds(frames), ends_zone)) continue;
      search_.at = children.IndexAt(std::exchange(search_.next, 0));
      --search_.level;
      return true;
    }
    return false;
  }

  // Points move in straight lines, so they stay within bounds that do.
  [[nodiscard]] Bounds ChildBounds(const Frames& frames) const {
    const auto read = [&](int slot) {
      const FloatBounds& x = reinterpret_cast<const FloatBounds*>(frames[slot])[search_.next];
      return Bounds{{x[0], x[1], x[2]}, {x[3], x[4], x[5]}};
    };
    const Bounds first = read(kPointsSlot);
    if (frames[kPointsSlot + 1] == nullptr) return first;
    return Blend(first, read(kPointsSlot + 1), search_.time_weight);
  }

  // Closing cells may have blocklets of their own, after the source's last.
  bool LookInBlocklets() {
    const Index3 last = grid_.catalog().tiling(search_.zone).Blocklets().end;
    Box blocklets = BoxAt(search_.at);
    for (int axis = 0; axis < Axes(); ++axis) {
      if (blocklets.end[axis] == last[axis])
        blocklets.end[axis] = grid_.tiling(search_.zone).Blocklets().end[axis];
    }
    for (; search_.next < blocklets.Count(); ++search_.next) {
      if (!LookInBlocklet(MortonCode(blocklets.IndexAt(search_.next)))) return false;
      search_.needs_all_pages = false;
    }
    return true;
  }

  // The velocity is read only once a cell is found to hold the point, to see whether that is open.
  bool LookInBlocklet(uint64_t blocklet) {
    const Frames* frames = view_.Find({search_.zone, PageRef::kAllPages, blocklet});
    if (frames == nullptr && !search_.needs_all_pages)
      frames = view_.Find({search_.zone, PageRef::kOnlyPoints, blocklet});
    if (frames == nullptr) return false;

    const Box points = grid_.tiling(search_.zone).Page(Centering::kPoints, blocklet);
    Box cells = grid_.tiling(search_.zone).Page(Centering::kCells, blocklet);
    if (grid_.is_layered()) cells.end[2] = 1;
    const std::vector<uint8_t> sides = SidesOfCells(*frames, points);
    for (int64_t k = cells.begin[2]; k < cells.end[2]; ++k) {
      for (int64_t j = cells.begin[1]; j < cells.end[1]; ++j) {
        const uint8_t* side = &sides[points.OffsetOf({cells.begin[0], j, k})];
        for (int64_t i = cells.begin[0]; i < cells.end[0]; ++i) {
          if (*side++ != 0 || Consider(Location::Of(search_.zone, {i, j, k}), *frames)) continue;
          search_.needs_all_pages = true;
          view_.Miss({search_.zone, PageRef::kAllPages, blocklet});
          return false;
        }
      }
    }
    return true;
  }

  // For each cell, at its lowest corner: a bit for each side of the point that all of it lies on.
  [[nodiscard]] std::vector<uint8_t> SidesOfCells(const Frames& frames, Box points) const {
    if (grid_.is_layered()) points.end[2] = 1;
    // A periodic axis tells nothing, as one cell can span a whole period. Longitude does, since no
    // cell spans half the globe.
    unsigned telling = 0;
    for (int axis = 0; axis < Axes(); ++axis) {
      if (space_.period[axis] == 0 || (space_.is_globe && axis == 0)) telling |= 3U << 2 * axis;
    }
    std::vector<uint8_t> sides(points.Count());
    for (int64_t at = 0; at < std::ssize(sides); ++at) {
      Vec3 corner = grid_.PointAt(frames[kPointsSlot], at);
      if (frames[kPointsSlot + 1] != nullptr) {
        corner =
            corner + search_.time_weight * (grid_.PointAt(frames[kPointsSlot + 1], at) - corner);
      }
      Vec3 away = corner - search_.point;
      if (space_.is_globe) away[0] = space_.Nearest(away[0], 0);
      unsigned bits = 0;
      for (int axis = 0; axis < 3; ++axis) {
        bits |= (unsigned{away[axis] > search_.slack} | unsigned{away[axis] < -search_.slack} << 1)
                << 2 * axis;
      }
      sides[at] = static_cast<uint8_t>(bits & telling);
    }
    int64_t stride = 1;
    for (int axis = 0; axis < 3; stride *= points.Size(axis++)) {
      for (int64_t at = 0; points.Size(axis) > 1 && at + stride < std::ssize(sides); ++at)
        sides[at] &= sides[at + stride];
    }
    return sides;
  }

  // Returns false if the cell holds the point and `frames` lack the velocity.
  bool Consider(const Location& cell, const Frames& frames) {
    const CellAddress address = grid_.AddressOf(cell);
    const Trilinear shape = grid_.ShapeOf(cell, address, frames).At(search_.time_weight);
    if (IsCollapsed(shape)) return true;
    const CellPlace place = grid_.PlaceIn(shape, search_.point);
    Vec3 back{};
    for (int axis = 0; axis < grid_.dimensions(); ++axis) {
      if (place.Excess(axis) > 0)
        back[axis] = std::copysign(0.5, place.local[axis]) - place.local[axis];
    }
    const double distance = Norm(SumOfRows(place.edges, back));
    if (grid_.dimensions() == 2) back[2] = -place.local[2];
    const Vec3 shift = SumOfRows(place.edges, back);
    const double longest = Largest({Norm(shape[1]), Norm(shape[2]), Norm(shape[4])});
    if (!place.has_converged || Norm(shift) > search_.slack ||
        distance > (search_.is_for_seed ? kFarthestSeed * longest : 0)) {
      return true;
    }
    if (frames[kValuesSlot] == nullptr) return false;

    const auto order = [](double apart, const Location& in) {
      return std::tuple(apart, in.zone, in.cell[2], in.cell[1], in.cell[0]);
    };
    if (IsOnLand(view_.DryCorners(address, frames, search_.point[2]), WeightsOf(place.local))) {
      if (!search_.found.IsInCell()) search_.found.zone = Location::kMasked;
    } else if (order(distance, cell) < order(search_.distance, search_.found)) {
      search_.found = cell;
      search_.distance = distance;
      search_.shift = shift;
    }
    return true;
  }

  Search& search_;
  CurvilinearView& view_;
  const CurvilinearGrid& grid_;
  const Space& space_;
};

}  // namespace

bool Continue(Search& search, CurvilinearView& view) { return Searcher(search, view).Run(); }

}  // namespace sluice
