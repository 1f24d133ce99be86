#include "Core/Caching/Staging.h"

#include <cmath>

#include "Core/Caching/LocalTier.h"
#include "Core/Paging/ReadPages.h"

namespace sluice {
namespace {

// Enough threads to keep a slow origin busy. They mostly wait.
constexpr int kThreads = 4;

// The arrays of a zone that are filed under `step`, with their companions.
std::vector<uint32_t> ArraysFiledAt(const PagedField& field, uint32_t step, uint32_t zone) {
  const Catalog& catalog = field.catalog();
  std::vector<uint32_t> arrays;
  const auto facts = field.FactsAt(step);
  for (const uint32_t array : facts->arrays) {
    if (!catalog.arrays[array].IsIn(zone)) continue;
    arrays.push_back(array);
    std::ranges::copy(field.layout().CompanionsOf(zone, array), std::back_inserter(arrays));
  }
  std::erase_if(arrays, [&](uint32_t array) {
    return StepOfPages(field, {step, zone, array}) != step;
  });
  return arrays;
}

void AddSize(const PageLayout& layout, const ArrayAt& which, BlobTotals& size) {
  const PageTotals totals = layout.TotalsOf(which);
  size.bytes += totals.bytes;
  size.count += totals.count;
  size.largest_bytes = std::max(size.largest_bytes, totals.largest_bytes);
}

BlobTotals SizeOfPages(const PagedField& field) {
  const Catalog& catalog = field.catalog();
  BlobTotals size;
  for (uint32_t step = 0; step < catalog.StepCount(); ++step) {
    for (uint32_t zone = 0; zone < catalog.ZoneCount(); ++zone) {
      for (const uint32_t array : ArraysFiledAt(field, step, zone))
        AddSize(field.layout(), {step, zone, array}, size);
    }
    const auto facts = field.FactsAt(step);
    for (const uint32_t array : facts->arrays)
      size.bytes += static_cast<double>(field.PreviewBytes(array));
  }
  return size;
}

// Returns how many pages this rank fetched. Ranks start at different places.
int64_t StageOnce(Job& job, const PagedField& origin, TieredSource& source, GuardedTier& tier,
                  uint64_t since, int64_t largest_page) {
  const Catalog& catalog = origin.catalog();
  const int64_t most_pages = largest_page > (256 << 10) ? 1 : largest_page > (16 << 10) ? 8 : 64;
  std::vector<PageGroup> groups;
  for (uint32_t zone = 0; zone < catalog.ZoneCount(); ++zone)
    std::ranges::copy(origin.layout().GroupsOf(zone, most_pages), std::back_inserter(groups));
  const int64_t count = std::ssize(groups) * catalog.StepCount();
  const int64_t first = ShareOf(count, job.ranks()).first;
  std::atomic<int64_t> fetched = 0;
  const auto stage_group = [&](int64_t turn) {
    const int64_t at = (first + turn) % count;
    const auto step = static_cast<uint32_t>(at / std::ssize(groups));
    const PageGroup& group = groups[at % std::ssize(groups)];
    for (const uint32_t array : ArraysFiledAt(origin, step, group.zone)) {
      std::vector<Key> keys;
      for (const uint64_t page : origin.layout().PagesOf(group, step, array)) {
        keys.push_back({step, group.zone, array, page});
      }
      if (keys.empty()) continue;
      fetched += source.Stage(tier, keys, since);
    }
  };
  ThreadTeam team(kThreads);
  job.ForEach(count, stage_group, &team);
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
