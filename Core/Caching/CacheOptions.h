// How a paged source caches and prefetches: the properties that all paged readers share.
#pragma once

#include "Core/Caching/TierChain.h"

namespace sluice {

inline constexpr int kAutomaticDepth = -1;

struct CacheOptions {
  int64_t budget_bytes = 1024 * kMiB;
  TierOptions tiers;
  bool stage_all = false;
  int prefetch_depth = kAutomaticDepth;
  bool peer_cache = false;
  int store_ranks = 0;

  bool operator==(const CacheOptions&) const = default;

  // Throws Error, naming the property.
  void Check(int ranks) const;
};

// Makes the options from a directory and a size in MiB. `tier` is the prefix of the properties'
// names, such as "SSD". Throws Error for a size out of range.
LocalTierOptions LocalTierOf(const char* directory, double mebibytes, std::string_view tier);

}  // namespace sluice
