// Puts the pieces of a structured data set together.
#pragma once

#include <optional>
#include <span>

#include "Core/Grid/Grid.h"

namespace sluice {

struct GridPiece {
  Grid grid;
  std::array<Vec3, 8> corners{};  // In the world; see FromCorners for their order.
};

struct JoinedGrid {
  Grid grid;
  std::vector<Index3> starts;  // Of each piece, counted from the grid's first point.
};

// The smallest grid that contains all the pieces; nothing if they are not parts of one grid. Images
// and rectilinear pieces on one lattice may each have their own origin and indices. It does not
// check for holes: see IsCovered. Throws Error for a size past the limits.
std::optional<JoinedGrid> Join(std::span<const GridPiece> pieces);

// Whether the pieces have all of the grid's cells, and each has some unless `takes_flat_pieces`.
bool IsCovered(const JoinedGrid& joined, std::span<const GridPiece> pieces, bool takes_flat_pieces);

// The corners of a grid that the pieces cover.
std::array<Vec3, 8> CornersOf(const JoinedGrid& joined, std::span<const GridPiece> pieces);

}  // namespace sluice
