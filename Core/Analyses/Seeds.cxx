#include "Core/Analyses/Seeds.h"

#include <algorithm>

namespace sluice {
namespace {

// Seeds are dealt to this many groups of ranks, then within each group, and so on. So no rank needs
// to know the share of every other.
constexpr int kGroups = 16;
constexpr int64_t kLandmarksPerGroup = 256;

// Along the Morton curve, and by id within a cell.
using OrderKey = std::pair<uint64_t, int64_t>;

// One seed of a regular sample. It stands for itself and about the `weight` - 1 before it.
struct Landmark {
  uint64_t code;
  int64_t id;
  int64_t weight;

  [[nodiscard]] OrderKey key() const { return {code, id}; }
};

int64_t WeightOf(std::span<const Landmark> marks) {
  int64_t weight = 0;
  for (const Landmark& mark : marks) weight += mark.weight;
  return weight;
}

// Sorts them, and keeps as many as tell the groups' shares apart.
Bytes Thinned(std::vector<Landmark> marks) {
  std::ranges::sort(marks, {}, &Landmark::key);
  const int64_t stride = WeightOf(marks) / (kGroups * kLandmarksPerGroup);
  Bytes kept;
  for (int64_t passed = 0; const Landmark& mark : marks) {
    passed += mark.weight;
    if (passed > stride || &mark == &marks.back())
      AppendValue(kept, Landmark{mark.code, mark.id, std::exchange(passed, 0)});
  }
  return kept;
}

std::optional<OrderKey> OrderKeyOf(const Geometry& geometry, const Seed& seed) {
  Vec3 point = seed.point;
  if (geometry.Admit(point).zone == Location::kOutside) return std::nullopt;
  return OrderKey(geometry.FineOrderOf(point), seed.id);
}

// Collective among `dealers`. The last place of each part's share but the final one's.
std::vector<OrderKey> ChooseSplits(Communicator& ranks, const RankGroup& dealers,
                                   std::span<const RankGroup> parts, Bytes landmarks) {
  const auto merge = [](Bytes lower, const Bytes& higher) {
    Append(lower, higher);
    return Thinned(ToVector<Landmark>(lower));
  };
  const auto marks = ToVector<Landmark>(Reduce(ranks, dealers, std::move(landmarks), merge));
  const int64_t total = WeightOf(marks);
  const int first = parts.front().begin;
  std::vector<OrderKey> splits;
  for (int64_t passed = 0; const Landmark& mark : marks) {
    passed += mark.weight;
    while (splits.size() + 1 < parts.size() &&
           passed * (parts.back().end - first) >= total * (parts[splits.size()].end - first))
      splits.push_back(mark.key());
  }
  return splits;
}

std::vector<RankGroup> PartsOf(const RankGroup& group) {
  const int64_t size = group.end - group.begin;
  const int64_t count = std::min<int64_t>(size, kGroups);
  const auto start = [&](int64_t part) {
    return group.begin + static_cast<int>(size * part / count);
  };
  std::vector<RankGroup> parts;
  for (int64_t part = 0; part < count; ++part) parts.push_back({start(part), start(part + 1)});
  return parts;
}

// Collective. Deals the seeds of `dealers` to `parts`. Those outside the field go to `home`.
void DealToParts(Job& job, const Geometry& geometry, const RankGroup& dealers,
                 std::span<const RankGroup> parts, int home, std::vector<Seed>& mine) {
  Communicator& ranks = job.ranks();
  Bytes landmarks;
  job.Together([&] {
    std::vector<Landmark> marks;
    for (const Seed& seed : mine) {
      if (const auto key = OrderKeyOf(geometry, seed))
        marks.push_back({key->first, key->second, 1});
    }
    landmarks = Thinned(std::move(marks));
  });
  const std::vector<OrderKey> splits = ChooseSplits(ranks, dealers, parts, std::move(landmarks));
  Mail mail;
  job.Together([&] {
    for (const Seed& seed : std::exchange(mine, {})) {
      const auto key = OrderKeyOf(geometry, seed);
      const RankGroup part = key ? parts[std::ranges::lower_bound(splits, *key) - splits.begin()]
                                 : RankGroup{home, home + 1};
      AppendValue(mail[part.begin + ranks.rank() % (part.end - part.begin)], seed);
    }
  });
  mail = Exchange(ranks, std::move(mail));
  job.Together([&] {
    for (const auto& [sender, theirs] : mail)
      std::ranges::copy(ToVector<Seed>(theirs), std::back_inserter(mine));
  });
}

}  // namespace

std::vector<Seed> DealSeeds(Job& job, const Geometry& geometry, std::vector<Seed> mine, int idle) {
  const int rank = job.ranks().rank();
  const int shares = job.ranks().size() - idle;
  RankGroup dealers{0, job.ranks().size()};
  RankGroup receivers{0, shares};
  for (int64_t reached = 1; reached < job.ranks().size(); reached *= kGroups) {
    const std::vector<RankGroup> parts = PartsOf(receivers);
    DealToParts(job, geometry, dealers, parts, rank % shares, mine);
    const auto own = std::ranges::upper_bound(parts, rank, {}, &RankGroup::end);
    dealers = receivers = own != parts.end() ? *own : RankGroup{rank, rank + 1};
  }
  std::ranges::sort(mine, {}, &Seed::id);
  return mine;
}

}  // namespace sluice
