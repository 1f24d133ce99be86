#include "Core/Analyses/SeedCopies.h"

#include "Core/Base/Hash.h"
#include "Core/Grid/Bounds.h"

namespace sluice {
namespace {

// Points closer than this fraction of the source's size are the same, since pieces compute a shared
// point separately, often in floats.
constexpr double kSameSeedShare = 2e-7;
// Points are compared within bins this many tolerances wide, so that few are near a bin's face.
constexpr double kTolerancesPerBin = 16;

// A point on its way to the rank that looks after one of the bins that it is in or near.
struct BinnedPoint {
  uint64_t bin;
  int64_t rank;
  int64_t piece;
  int64_t number;  // On its rank.
  Vec3 point;
};

Mail SortIntoBins(std::span<const HeldPoint> mine, const Vec3& corner, double tolerance,
                  const Communicator& ranks) {
  const auto bin_of = [&](const Vec3& point, double shift) {
    Index3 bin{};
    for (int axis = 0; axis < 3; ++axis)
      bin[axis] =
          std::llround(((point[axis] - corner[axis]) / tolerance + shift) / kTolerancesPerBin);
    return bin;
  };
  Mail outgoing;
  for (int64_t at = 0; at < std::ssize(mine); ++at) {
    const auto& [point, block, piece] = mine[at];
    if (!std::isfinite(Norm(point))) continue;
    ForEachIndex({bin_of(point, -1), BoxAt(bin_of(point, 1)).end},
                 [&, block = block](const Index3& bin) {
                   const uint64_t key = Mix(Mix(block) + MortonCode(bin));
                   AppendValue(outgoing[static_cast<int>(key % ranks.size())],
                               BinnedPoint{key, ranks.rank(), mine[at].piece, at, mine[at].point});
                 });
  }
  return outgoing;
}

// Returns, for each rank, the numbers of its points that are copies.
Mail JudgeBins(const Mail& incoming, double tolerance) {
  std::vector<BinnedPoint> all;
  for (const auto& [sender, theirs] : incoming)
    std::ranges::copy(ToVector<BinnedPoint>(theirs), std::back_inserter(all));
  const auto order = [](const BinnedPoint& one) {
    return std::tuple(one.bin, one.rank, one.piece);
  };
  std::ranges::sort(all, {}, order);
  Mail copies;
  size_t first_in_bin = 0;
  for (size_t at = 0; at < all.size(); ++at) {
    if (all[at].bin != all[first_in_bin].bin) first_in_bin = at;
    for (size_t other = first_in_bin; order(all[other]) < order(all[at]); ++other) {
      if (Largest(Abs(all[other].point - all[at].point)) > tolerance) continue;
      AppendValue(copies[static_cast<int>(all[at].rank)], all[at].number);
      break;
    }
  }
  return copies;
}

}  // namespace

std::vector<bool> FindCopies(Job& job, std::span<const HeldPoint> mine) {
  Communicator& ranks = job.ranks();
  Bounds own;
  for (const HeldPoint& held : mine) {
    if (std::isfinite(Norm(held.point))) own.Include(held.point);
  }
  const Bounds bounds = IncludeAllRanks(ranks, own);
  const double tolerance =
      std::max(kSameSeedShare * Largest(bounds.Size()), std::numeric_limits<double>::min());

  Mail messages;
  job.Together([&] { messages = SortIntoBins(mine, bounds.low, tolerance, ranks); });
  messages = Exchange(ranks, std::move(messages));
  job.Together([&] { messages = JudgeBins(messages, tolerance); });
  messages = Exchange(ranks, std::move(messages));
  std::vector<bool> is_copy;
  job.Together([&] {
    is_copy.resize(mine.size());
    for (const auto& [sender, verdicts] : messages) {
      for (const int64_t number : ToVector<int64_t>(verdicts)) is_copy[number] = true;
    }
  });
  return is_copy;
}

}  // namespace sluice
