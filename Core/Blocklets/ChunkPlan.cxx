#include "Core/Blocklets/ChunkPlan.h"

#include <bit>

namespace sluice {

std::vector<std::vector<Box>> PlanChunks(const Tiling& tiling, int64_t max_points, int ranks) {
  const Box all = tiling.Blocklets();
  const int64_t max_blocklets = ranks == 1 ? all.Count() : all.Count() / (4 * int64_t{ranks});
  auto side = static_cast<int64_t>(std::bit_ceil<uint64_t>(std::ranges::max(all.end)));
  for (; side > 1; side /= 2) {
    const Box first = Intersection(all, {{}, {side, side, side}});
    if (first.Count() <= max_blocklets &&
        tiling.Samples(Centering::kPoints, first).Count() <= max_points) {
      break;
    }
  }
  std::vector<std::vector<Box>> plan(ranks);
  const int64_t per_rank = (all.Count() + ranks - 1) / ranks;
  int64_t dealt = 0;
  for (const Box& chunk : MortonChunks(all, side)) {
    plan[(dealt + chunk.Count() / 2) / per_rank].push_back(chunk);
    dealt += chunk.Count();
  }
  return plan;
}

}  // namespace sluice
