#include "Core/Sources/Patches/PatchPlans.h"

#include <map>
#include <numeric>
#include <set>

namespace sluice {
namespace {

// The patches that are left over go to the first rank of each node, then to the second, and so on.
std::vector<int64_t> TargetsOf(int64_t patches, std::span<const RankShare> ranks) {
  std::map<uint64_t, int> seen_on_node;
  std::vector<std::pair<int, size_t>> turns;
  for (const RankShare& rank : ranks) turns.emplace_back(seen_on_node[rank.node]++, turns.size());
  std::ranges::sort(turns);
  std::vector<int64_t> targets(ranks.size(), patches / std::ssize(ranks));
  for (int64_t turn = 0; turn < patches % std::ssize(ranks); ++turn) ++targets[turns[turn].second];
  return targets;
}

// For each patch, in ascending order: the ranks that hold all of it, or else those that hold a
// part.
std::vector<std::vector<int>> SharersOf(const Pyramid& pyramid, std::span<const RankShare> ranks,
                                        std::vector<bool>& is_whole) {
  const Box patches = pyramid.Patches();
  std::vector<std::vector<int>> sharers(patches.Count());
  is_whole.assign(patches.Count(), false);
  for (int rank = 0; rank < std::ssize(ranks); ++rank) {
    for (const Box& box : ranks[rank].boxes) {
      ForEachIndex(TilesOf(box, pyramid.layout().patch_size), [&](const Index3& place) {
        const int64_t patch = patches.OffsetOf(place);
        const bool has_all = Contains(box, pyramid.Samples(Centering::kPoints, BoxAt(place)));
        std::vector<int>& those = sharers[patch];
        if (has_all && !is_whole[patch]) those.clear();
        if (has_all) is_whole[patch] = true;
        if (has_all == is_whole[patch] && (those.empty() || those.back() != rank)) {
          those.push_back(rank);
        }
      });
    }
  }
  return sharers;
}

int NearestIn(const std::set<int>& ranks, int to) {
  const auto above = ranks.lower_bound(to);
  if (above == ranks.begin()) return *above;
  const int below = *std::prev(above);
  return above != ranks.end() && *above - to < to - below ? *above : below;
}

}  // namespace

PatchDistribution DistributePatches(const Pyramid& pyramid, std::span<const RankShare> ranks) {
  std::vector<bool> is_whole;
  const std::vector<std::vector<int>> sharers = SharersOf(pyramid, ranks, is_whole);
  std::vector<int64_t> room = TargetsOf(std::ssize(sharers), ranks);
  PatchDistribution plan{std::vector<int>(sharers.size(), -1)};
  const auto give = [&](size_t patch, int rank) { --room[plan.ranks[patch] = rank]; };

  for (size_t patch = 0; patch < sharers.size(); ++patch) {
    if (is_whole[patch] && sharers[patch].size() == 1) give(patch, sharers[patch][0]);
  }
  for (size_t patch = 0; patch < sharers.size(); ++patch) {
    const auto taker =
        std::ranges::find_if(sharers[patch], [&](int rank) { return room[rank] > 0; });
    if (plan.ranks[patch] < 0 && taker != sharers[patch].end()) give(patch, *taker);
  }
  std::set<int> below_target;
  for (int rank = 0; rank < std::ssize(room); ++rank) {
    if (room[rank] > 0) below_target.insert(rank);
  }
  for (size_t patch = 0; patch < sharers.size(); ++patch) {
    if (plan.ranks[patch] >= 0) continue;
    give(patch, NearestIn(below_target, sharers[patch].empty() ? 0 : sharers[patch][0]));
    if (room[plan.ranks[patch]] == 0) below_target.erase(plan.ranks[patch]);
    ++plan.strays;
  }
  return plan;
}

std::vector<size_t> CutEvenly(std::span<const int64_t> bytes, size_t parts) {
  const auto total = static_cast<double>(std::accumulate(bytes.begin(), bytes.end(), int64_t{0}));
  std::vector<size_t> starts{0};
  double before = 0;
  for (size_t at = 0; starts.size() < parts; before += static_cast<double>(bytes[at++])) {
    const double share = total * static_cast<double>(starts.size()) / static_cast<double>(parts);
    const bool is_due = before + static_cast<double>(bytes[at]) / 2 > share ||
                        bytes.size() - at == parts - starts.size();
    if (is_due && at > starts.back()) starts.push_back(at);
  }
  starts.push_back(bytes.size());
  return starts;
}

}  // namespace sluice
