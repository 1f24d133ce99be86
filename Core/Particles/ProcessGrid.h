// The aggregation grid of Kumar et al. (2019), section 3.1: the ranks' own grid, coarsened.
#pragma once

#include "Core/Particles/Partition.h"

namespace sluice {

// ParaView does not say how a simulation is decomposed, so the grid is found from the bounds of
// those of the `ranks` that have particles. If they form none, it is an even one of as many cells.
// Each leaf is `factor` cells of it, or what is left at its upper ends.
Partition AggregationGrid(std::span<const Bounds> occupied, int64_t ranks, const Index3& factor);

}  // namespace sluice
