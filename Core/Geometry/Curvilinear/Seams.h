// Where a curvilinear grid wraps around, from what its points show.
#pragma once

#include "Core/Geometry/Curvilinear/CurvilinearGrid.h"
#include "Core/Paging/PageSource.h"

namespace sluice {

// For a grid of one zone. It reads a few points from `origin`.
Closure FindClosure(const CurvilinearGrid& curvilinear, PageSource& origin, uint32_t step,
                    const Bounds& bounds, Space& space);

// The points of a regional grid across the date line have bounds that go all round the globe.
// Returns the bounds of the region itself, whose longitudes then run on past the jump.
Bounds WithoutLongitudeJump(const CurvilinearGrid& curvilinear, PageSource& origin, uint32_t step,
                            Bounds bounds);

}  // namespace sluice
