// Which of a model's columns are traced: those that have all their faces, without any halo.
#pragma once

#include "Core/Sources/InPlace/Models/Arrangement.h"
#include "Core/Sources/InPlace/Models/ArrayShifts.h"
#include "Core/Sources/InPlace/Models/ModelVariables.h"

namespace sluice {

// The last row of a tripolar grid meets itself, with cell i against cell `mirror` - i.
struct Fold {
  int64_t mirror = 0;
  bool is_through_cells = false;  // The two are then one cell. Otherwise they share a face.
};

struct CellColumns {
  // Throws Error if there are no such columns.
  CellColumns(const Arrangement& grid, const ModelVariables& variables, Interpretation& found);

  // An array of the site, whose index 0 is at that position in the first cell: 0 on its lower face,
  // and 1/2 at its centre. Along z, positions count from the first layer of the files.
  [[nodiscard]] LazyArray At(const LazyArray& array, const Site& site, const Vec3& position) const;

  Index3 first{};  // The position of the first cell's corner.
  Index3 cells{1, 1, 1};
  Index3 period{};
  std::vector<Index3> moves;  // Of a nest at each step, within the ground that it ever covers.
  std::optional<Fold> fold;
  LazyArray corners;      // A plane.
  Vec2 directions{1, 1};  // -1 for an index that runs against its component.
  bool is_globe = false;
};

}  // namespace sluice
