// Finds the cell around a point with no cell to start from, through the trees of bounds.
#pragma once

#include "Core/Geometry/Curvilinear/CurvilinearView.h"

namespace sluice {

// Every open cell that holds the point is considered, and the first in the order of zones and then
// of cells wins, so the answer does not depend on the blocklets. A search can stop at any page that
// is not in memory, and that page alone takes it further.
struct Search {
  Vec3 point{};
  double time_weight = 0;
  // How far the point may be off a flat curvilinear grid and, if it is a seed's, outside any
  // curvilinear grid.
  double slack = 0;
  bool is_for_seed = false;
  int64_t skipped_zone = -1;

  Location found;  // kOutside or kMasked if there is none.
  Vec3 shift{};    // Takes the point into that cell.
  double distance = kInfinity;

  // Where it has got to: at child `next` of a node, or at a blocklet on level 0.
  uint32_t zone = 0;
  int level = -1;  // Until it enters the zone.
  Index3 at{};
  int64_t next = 0;
  bool needs_all_pages = false;
};

// Returns whether it has finished. If not, the view has missed a page.
bool Continue(Search& search, CurvilinearView& view);

}  // namespace sluice
