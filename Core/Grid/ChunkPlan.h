// Which rank works on which blocklets. Each gets a range of zones and Morton codes.
#pragma once

#include "Core/Grid/Catalog.h"

namespace sluice {

// Cuts a step into boxes of blocklets with at most `max_points` points, or single blocklets, and
// into enough to share evenly. Returns each rank's, in the order of keys; some may get none.
std::vector<std::vector<Chunk>> PlanChunks(const Catalog& catalog, int64_t max_points, int ranks);

}  // namespace sluice
