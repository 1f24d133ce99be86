#include "Core/Hierarchy/Staging.h"

#include <cmath>

#include "Core/Tiers/LocalTier.h"

namespace sluice {
namespace {

// Enough to keep a slow origin busy. They mostly wait.
constexpr int kThreads = 4;

BlobTotals SizeOfPages(const PagedField& field) {
  const Catalog& catalog = field.catalog();
  const Tiling tiling = catalog.tiling();
  const Box blocklets = tiling.Blocklets();
  BlobTotals size;
  for (uint32_t step = 0; step < catalog.StepCount(); ++step) {
    for (const uint32_t array : field.ArraysAt(step)) {
      const ArrayInfo& info = catalog.arrays[array];
      const Box first = tiling.Page(info.centering, 0);
      auto bytes = static_cast<double>(info.TupleBytes());
      for (int axis = 0; axis < 3; ++axis) {
        const int64_t repeated = (first.Size(axis) - tiling.cells()[axis]) * blocklets.Size(axis);
        bytes *= static_cast<double>(catalog.grid.Cells(axis) + repeated);
      }
      size.bytes += bytes + static_cast<double>(field.PreviewBytes(array));
      size.count += static_cast<double>(blocklets.Count());
      size.largest_bytes = std::max(size.largest_bytes, catalog.PageBytes(array, 0));
    }
  }
  return size;
}

// Returns how many pages this rank fetched. Ranks start at different places.
int64_t StageOnce(Job& job, const PagedField& origin, TieredSource& source, GuardedTier& tier,
                  uint64_t since, int64_t largest_page) {
  const Catalog& catalog = origin.catalog();
  const int64_t side = largest_page > (256 << 10) ? 1 : largest_page > (16 << 10) ? 2 : 4;
  const std::vector<Box> chunks = MortonChunks(catalog.tiling().Blocklets(), side);
  const int64_t count = std::ssize(chunks) * catalog.StepCount();
  const int64_t first = ShareOf(count, job.ranks()).first;
  std::atomic<int64_t> done = 0;
  std::atomic<int64_t> fetched = 0;
  const auto stage_chunk = [&](int64_t turn) {
    const int64_t at = (first + turn) % count;
    const auto step = static_cast<uint32_t>(at / std::ssize(chunks));
    for (const uint32_t array : origin.ArraysAt(step)) {
      std::vector<Key> keys;
      for (const uint64_t blocklet : MortonCodes(chunks[at % std::ssize(chunks)])) {
        keys.push_back({step, 0, array, blocklet});
      }
      fetched += source.Stage(tier, keys, since);
    }
    ++done;
  };
  ThreadTeam(kThreads).ForEach(count, stage_chunk, [&] {
    job.SetProgress(static_cast<double>(done) / static_cast<double>(count));
    job.Poll();
  });
  tier.Flush();
  return fetched;
}

}  // namespace

std::string StageAll(Job& job, const PagedField& origin, TieredSource& source) {
  const TierChain& tiers = source.tiers();
  BlobTotals size;
  job.Together([&] { size = SizeOfPages(origin); });
  const double needed = 1.005 * LocalTierBytesFor(size);  // Indexes go there too.
  GuardedTier* chosen = nullptr;
  for (const auto level : {TierChain::kDisk, TierChain::kSsd}) {
    const auto& options = level == TierChain::kSsd ? tiers.options().ssd : tiers.options().disk;
    if (tiers.Writable(level) == nullptr) continue;
    if (needed <= static_cast<double>(options.limit_bytes)) chosen = tiers.Writable(level);
  }
  const bool has_tier = tiers.Writable(TierChain::kSsd) || tiers.Writable(TierChain::kDisk);

  // A full tier may evict pages that it had already as it takes in the others. If the second pass
  // finds that it has, the third replaces all that were there at the start.
  uint64_t start = 0;
  job.Together([&] { start = chosen != nullptr ? chosen->Mark() : 0; });
  job.BeginStage(0, 0.5);
  for (const uint64_t since : {uint64_t{0}, uint64_t{0}, start}) {
    int64_t fetched = 0;
    job.Together([&] {
      if (chosen != nullptr)
        fetched = StageOnce(job, origin, source, *chosen, since, size.largest_bytes);
    });
    if (!AnyRank(job.ranks(), fetched > 0)) break;
  }
  if (chosen != nullptr || !has_tier) return {};  // A tier that has failed says so itself.
  return Text("StageAll: ", Quoted(origin.name()), " needs an SSDCacheSize or DiskCacheSize of ",
              static_cast<int64_t>(std::ceil(needed / kMiB)),
              " MiB. Pages are cached as they are read instead.");
}

}  // namespace sluice
