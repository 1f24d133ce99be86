#include "Core/Analyses/Seeds.h"

#include <algorithm>

namespace sluice {
namespace {

// Along the Morton curve, and by id within a cell.
using OrderKey = std::pair<uint64_t, int64_t>;

// One seed of a regular sample. It stands for itself and the `weight` - 1 before it on its rank.
struct Landmark {
  uint64_t code;
  int64_t id;
  int64_t weight;
};

// The last place of each rank's share but the final one, from a regular sample of all seeds.
std::vector<OrderKey> ChooseSplits(Communicator& ranks, int shares,
                                   const std::vector<OrderKey>& sorted) {
  const int64_t total = SumOverRanks(ranks, std::ssize(sorted));
  const int64_t stride = std::max<int64_t>(1, total / (int64_t{256} * ranks.size()));
  Bytes mine;
  for (int64_t begin = 0; begin < std::ssize(sorted); begin += stride) {
    const int64_t end = std::min(begin + stride, std::ssize(sorted));
    AppendValue(mine, Landmark{sorted[end - 1].first, sorted[end - 1].second, end - begin});
  }
  std::vector<Landmark> landmarks;
  for (const Bytes& theirs : ranks.AllGather(mine)) {
    std::ranges::copy(ToVector<Landmark>(theirs), std::back_inserter(landmarks));
  }
  std::ranges::sort(landmarks, {},
                    [](const Landmark& mark) { return OrderKey(mark.code, mark.id); });

  std::vector<OrderKey> splits;
  int64_t passed = 0;
  for (const Landmark& mark : landmarks) {
    passed += mark.weight;
    while (std::ssize(splits) < shares - 1 && passed * shares >= total * (std::ssize(splits) + 1)) {
      splits.emplace_back(mark.code, mark.id);
    }
  }
  return splits;
}

std::optional<OrderKey> OrderKeyOf(const Geometry& geometry, const Seed& seed) {
  Vec3 point = seed.point;
  if (geometry.Admit(point).zone == Location::kOutside) return std::nullopt;
  return OrderKey(geometry.FineOrderOf(point), seed.id);
}

}  // namespace

std::vector<Seed> DealSeeds(Job& job, const Geometry& geometry, std::vector<Seed> mine, int idle) {
  Communicator& ranks = job.ranks();
  if (ranks.size() > 1) {
    std::vector<OrderKey> places;
    job.Together([&] {
      for (const Seed& seed : mine) {
        if (const auto place = OrderKeyOf(geometry, seed)) places.push_back(*place);
      }
      std::ranges::sort(places);
    });
    const int shares = ranks.size() - idle;
    const std::vector<OrderKey> splits = ChooseSplits(ranks, shares, std::exchange(places, {}));

    std::vector<Bytes> outgoing(ranks.size());
    job.Together([&] {
      for (const Seed& seed : std::exchange(mine, {})) {
        const auto place = OrderKeyOf(geometry, seed);
        const int64_t rank = place ? std::ranges::lower_bound(splits, *place) - splits.begin()
                                   : ranks.rank() % shares;
        AppendValue(outgoing[rank], seed);
      }
    });
    const std::vector<Bytes> incoming = ranks.AllToAll(std::move(outgoing));
    job.Together([&] {
      for (const Bytes& theirs : incoming)
        std::ranges::copy(ToVector<Seed>(theirs), std::back_inserter(mine));
    });
  }
  std::ranges::sort(mine, {}, &Seed::id);
  return mine;
}

}  // namespace sluice
