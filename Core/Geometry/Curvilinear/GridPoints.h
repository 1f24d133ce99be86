// Reads chosen points of a curvilinear grid, past the pager and on the calling thread.
#pragma once

#include "Core/Geometry/Curvilinear/CurvilinearGrid.h"
#include "Core/Paging/PageSource.h"

namespace sluice {

// The points of a zone with these indices. Each page is read once.
std::vector<Vec3> ReadPoints(const CurvilinearGrid& curvilinear, PageSource& origin, uint32_t step,
                             uint32_t zone, const std::vector<Index3>& indices);

}  // namespace sluice
