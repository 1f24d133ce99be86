// Which rank compresses each patch, and which file it goes in. Neither needs a communicator.
#pragma once

#include <span>

#include "Core/Sources/Patches/Pyramid.h"

namespace sluice {

struct RankShare {
  uint64_t node = 0;       // Equal for the ranks of one machine.
  std::vector<Box> boxes;  // The points that it holds.
};

struct PatchDistribution {
  std::vector<int> ranks;  // For each patch, x fastest.
  int64_t strays = 0;      // How many went to a rank that holds no part of them.
};

// Balanced patch distribution (Fan et al. 2021, section 4.1). Each rank's target is the mean,
// rounded up or down so that nodes are even too. A patch that just one rank holds whole stays
// there, and any other goes to the lowest of its sharers that is below target.
//
// If all its sharers are full, it goes to the nearest rank in number that is below target, and must
// be sent there whole. So every target is met, unless a rank holds more whole patches than its
// target.
PatchDistribution DistributePatches(const Pyramid& pyramid, std::span<const RankShare> ranks);

// Balanced aggregation (section 4.3). Returns the first item of each of `parts` runs, and then the
// end. No run is empty, so there must be at least `parts` items. Each cut is the nearest to its
// even share of the running sum, so no run differs from the mean by more than the largest item.
std::vector<size_t> CutEvenly(std::span<const int64_t> bytes, size_t parts);

inline int AggregatorOf(size_t file, size_t files, int ranks) {
  return static_cast<int>(file * ranks / files);
}

}  // namespace sluice
