// Finds the cell of a staggered grid around a point, with no cell to start from.
#pragma once

#include "Core/Geometry/Staggered/StaggeredGeometry.h"
#include "Core/Paging/PageWindow.h"

namespace sluice {

// One thread's pages.
struct StaggeredView {
  const StaggeredGeometry& geometry;
  PageWindow& window;
  PageRef missed{};

  // Null if the pages are not in memory; `missed` then says which. Valid until the next call.
  const Frames* Find(const PageRef& ref) { return window.Find(missed = ref); }
  const Frames* Find(const Location& cell, int level = PageRef::kAllPages) {
    return Find(PageRef{0, level, geometry.tiling().OwnerOf(cell.Index())});
  }
};

// It goes through the lowest layer of the tree of bounds. Every column around the point is
// considered, and the first in the order of indices wins, so the blocklets cannot change the
// answer. Both searches can stop at any page that is not in memory, and that page alone takes them
// further.
struct ColumnSearch {
  Vec2 point{};
  double slack = 0;  // How many cells the point may be outside.

  Location found{Location::kOutside};  // In the lowest layer.
  double outside = kInfinity;

  int level = -1;  // Where it has got to: at child `next` of a node, or at a blocklet on level 0.
  Index3 at{};
  int64_t next = 0;

  // Returns whether it has finished. If not, the view has missed a page.
  bool Continue(StaggeredView& view);
};

// It halves the column, after a look at both ends.
struct LevelSearch {
  Vec3 point{};
  double time_weight = 0;
  Location cell;  // In the end, the column's cell that is nearest to the point.
  int32_t first = 0;
  int32_t last = 0;
  bool has_seen_last = false;

  bool Continue(StaggeredView& view);
};

}  // namespace sluice
