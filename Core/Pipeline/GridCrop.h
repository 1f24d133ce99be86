// The part of a grid that a writer's Bounds choose: the least box of whole cells that covers them.
#pragma once

#include "Core/Sources/Blocklets/SeriesSchema.h"
#include "Core/Sources/InMemory/BoxExchange.h"

namespace sluice {

// The two functions below return a box of points, which is empty if no cell meets the bounds. A
// layered grid keeps all its levels, since its heights are not those of its points.

// Of an image or a rectilinear grid. Bounds across the seam of a periodic axis keep the whole axis.
Box StraightPointsWithin(const Bounds& bounds, const Grid& grid, const Conventions& conventions);
// Of one piece of the step's curvilinear grid, which must have the coordinates.
Box CurvedPointsWithin(const Bounds& bounds, const StepDescription& step, const Piece& piece);

// Cuts the step's one zone to `points`. An axis that is cut is no longer periodic.
void CropStep(const Box& points, StepDescription& step);
// Counts the pieces' points from the start of `points`, and drops those that have none of its
// cells.
void CropPieces(const Box& points, std::vector<Piece>& pieces);

}  // namespace sluice
