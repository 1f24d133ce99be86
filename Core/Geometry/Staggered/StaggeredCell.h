// One cell of a staggered grid during an interval.
#pragma once

#include "Core/Geometry/Staggered/StaggeredGeometry.h"

namespace sluice {

// A bilinear function of local coordinates: its value at the centre, and its terms in x, y and xy.
using BilinearTerms = std::array<double, 4>;

// Faces are numbered as the lower and the upper along each index in turn.
struct StaggeredCell {
  // At one time step.
  struct State {
    // The volume that passes in a unit of time along each of the first two indices. Across a
    // C-grid's cell it is linear along its own index, and constant along the other.
    std::array<BilinearTerms, 2> fluxes{};
    std::array<double, 2> vertical{};  // At its two levels.
    BilinearTerms floor{};             // The height of its lower level, by index.
    BilinearTerms thickness{1};        // From there to the other, which may be downward.
  };

  StaggeredCell() = default;
  // `frames` are those at the cell's page.
  StaggeredCell(const StaggeredGeometry& geometry, const Location& cell, const Frames& frames);

  [[nodiscard]] bool IsClosed(int face) const { return (closed >> face & 1) != 0; }
  [[nodiscard]] bool IsCoast(int face) const { return (coast >> face & 1) != 0; }
  // The heights of its two levels, at local coordinates that are taken to be within it.
  [[nodiscard]] Vec2 LevelsAt(const Vec2& local, double time_weight) const;

  Footprint footprint;
  State start;
  State change;  // To the second time step.
  // 1 at a level that carries the water there along with it, and else 0. The vertical velocity is
  // then relative to the level.
  std::array<double, 2> carries{};
  unsigned closed = 0;  // A bit for each face that no water crosses.
  unsigned coast = 0;   // Those of the sides that have no velocity at all, not even 0.
  bool has_data = false;
  double peak_flow = 0;         // Cells for a unit of velocity's length, at the fastest faces.
  double cells_per_length = 0;  // Across its narrower side, in the coordinates' true lengths.
};

}  // namespace sluice
