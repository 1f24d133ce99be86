#include "Core/Grid/ChunkPlan.h"

namespace sluice {

std::vector<std::vector<Chunk>> PlanChunks(const Catalog& catalog, int64_t max_points, int ranks) {
  int64_t total = 0;
  for (uint32_t zone = 0; zone < catalog.ZoneCount(); ++zone) {
    total += catalog.tiling(zone).Blocklets().Count();
  }
  const int64_t max_blocklets = ranks == 1 ? total : total / (4 * int64_t{ranks});
  const int64_t per_rank = (total + ranks - 1) / ranks;
  std::vector<std::vector<Chunk>> plan(ranks);
  int64_t dealt = 0;
  for (uint32_t zone = 0; zone < catalog.ZoneCount(); ++zone) {
    const Tiling tiling = catalog.tiling(zone);
    const auto fits = [&](const Box& first) {
      return first.Count() <= max_blocklets &&
             tiling.Samples(Centering::kPoints, first).Count() <= max_points;
    };
    for (const Box& chunk : LargestMortonChunks(tiling.Blocklets(), fits)) {
      plan[(dealt + chunk.Count() / 2) / per_rank].push_back({zone, chunk});
      dealt += chunk.Count();
    }
  }
  return plan;
}

}  // namespace sluice
