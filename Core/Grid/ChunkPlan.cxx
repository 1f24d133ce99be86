#include "Core/Grid/ChunkPlan.h"

#include <bit>

namespace sluice {
namespace {

int64_t ChunkSide(const Tiling& tiling, int64_t max_points, int64_t max_blocklets) {
  const Box all = tiling.Blocklets();
  auto side = static_cast<int64_t>(std::bit_ceil<uint64_t>(std::ranges::max(all.end)));
  for (; side > 1; side /= 2) {
    const Box first = Intersection(all, {{}, {side, side, side}});
    if (first.Count() <= max_blocklets &&
        tiling.Samples(Centering::kPoints, first).Count() <= max_points) {
      break;
    }
  }
  return side;
}

}  // namespace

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
    const int64_t side = ChunkSide(tiling, max_points, max_blocklets);
    for (const Box& chunk : MortonChunks(tiling.Blocklets(), side)) {
      plan[(dealt + chunk.Count() / 2) / per_rank].push_back({zone, chunk});
      dealt += chunk.Count();
    }
  }
  return plan;
}

}  // namespace sluice
