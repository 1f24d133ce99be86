// Which rank writes which blocklets. Each gets a range of Morton codes, its tables' partition.
#pragma once

#include "Core/Grid/Tiling.h"

namespace sluice {

// Cuts a step into boxes of blocklets with at most `max_points` points, or single blocklets, and
// into enough to share evenly. Returns each rank's, in Morton order; some may get none.
std::vector<std::vector<Box>> PlanChunks(const Tiling& tiling, int64_t max_points, int ranks);

}  // namespace sluice
