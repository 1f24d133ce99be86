// The aggregation grid of Kumar et al. (2019), section 3.1: the ranks' own grid, coarsened.
#pragma once

#include "Core/ParticleFiles/Partition.h"

namespace sluice {

// ParaView does not say how a simulation is decomposed, so the grid is found from `occupied`, the
// bounds of the ranks that have particles. If they form no grid, an even grid of as many cells is
// used. Each leaf is `factor` cells of the grid, or what is left at its upper ends.
Partition AggregationGrid(std::span<const Bounds> occupied, int64_t ranks, const Index3& factor);

}  // namespace sluice
