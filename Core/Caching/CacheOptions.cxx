#include "Core/Caching/CacheOptions.h"

#include "Core/Caching/LocalTier.h"

namespace sluice {
namespace {

constexpr int kMaxPrefetchDepth = 1024;
constexpr double kMaxTierMiB = 1 << 26;

}  // namespace

void CacheOptions::Check(int ranks) const {
  if (prefetch_depth < kAutomaticDepth || prefetch_depth > kMaxPrefetchDepth) {
    throw Error("PrefetchDepth is ", prefetch_depth, "; it must be from 0 to ", kMaxPrefetchDepth,
                ", or -1 to choose it from how fast the data comes.");
  }
  if (store_ranks < 0 || (peer_cache && store_ranks >= ranks)) {
    throw Error("StoreRanks is ", store_ranks, "; it must be from 0 to ", ranks - 1,
                ", so that at least one rank is left to trace.");
  }
  if (stage_all && tiers.ssd.directory.empty() && tiers.disk.directory.empty()) {
    throw Error(
        "StageAll needs a place for the data. Set SSDCacheDirectory or DiskCacheDirectory.");
  }
}

LocalTierOptions LocalTierOf(const char* directory, double mebibytes, std::string_view tier) {
  if (directory == nullptr || *directory == '\0') return {};
  const double least = static_cast<double>(kMinTierBytes) / kMiB;
  if (!(mebibytes >= least && mebibytes <= kMaxTierMiB)) {
    throw Error(tier, "CacheSize is ", mebibytes, " MiB; it must be from ", least,
                " to 2^26. To do without the tier, clear ", tier, "CacheDirectory.");
  }
  return {directory, static_cast<int64_t>(mebibytes * kMiB)};
}

}  // namespace sluice
