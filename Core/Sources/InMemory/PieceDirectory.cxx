#include "Core/Sources/InMemory/PieceDirectory.h"

#include "Core/Base/Hash.h"

namespace sluice {
namespace {

constexpr double kPiecesAcrossBin = 4;

// Large pieces weigh more, so that none is in very many bins.
Index3 ChooseBinSize(Communicator& ranks, std::span<const PieceAddress> mine) {
  std::vector<double> sums(4);
  for (const PieceAddress& piece : mine) {
    const auto weight = static_cast<double>(piece.valid.Count());
    for (int axis = 0; axis < 3; ++axis)
      sums[axis] += weight * static_cast<double>(piece.valid.Size(axis));
    sums[3] += weight;
  }
  sums = ReduceEach(ranks, std::move(sums), [](double& sum, double more) { sum += more; });
  Index3 size{};
  for (int axis = 0; axis < 3; ++axis)
    size[axis] = 1 + static_cast<int64_t>(kPiecesAcrossBin * sums[axis] / std::max(sums[3], 1.0));
  return size;
}

}  // namespace

template <class Visit>
void PieceDirectory::ForEachBin(uint32_t zone, const Box& box, const Visit& visit) const {
  ForEachIndex(TilesOf(box, bin_size_), [&](const Index3& at) {
    visit(Bin{zone, MortonCode(at)});
  });
}

int PieceDirectory::KeeperOf(const Bin& bin) const {
  return static_cast<int>(Mix(Mix(bin.zone) + bin.code) % ranks_);
}

PieceDirectory::PieceDirectory(Communicator& ranks, std::span<const PieceAddress> mine)
    : rank_(ranks.rank()), ranks_(ranks.size()), bin_size_(ChooseBinSize(ranks, mine)) {
  Mail entries;
  for (const PieceAddress& piece : mine) {
    ForEachBin(piece.zone, piece.valid, [&](const Bin& bin) {
      AppendValue(entries[KeeperOf(bin)], bin);
      AppendValue(entries[KeeperOf(bin)], piece);
    });
  }
  std::map<int, std::set<Bin>> touched;
  for (const auto& [sender, theirs] : Exchange(ranks, std::move(entries))) {
    for (ByteReader reader(theirs); !reader.rest().empty();) {
      const auto bin = reader.Value<Bin>();
      lists_[bin].push_back(reader.Value<PieceAddress>());
      if (sender != rank_) touched[sender].insert(bin);
    }
  }
  Mail answers;
  for (const auto& [sender, bins] : touched) {
    for (const Bin& bin : bins) Answer(bin, answers[sender]);
  }
  for (const auto& [keeper, theirs] : Exchange(ranks, std::move(answers))) Learn(theirs);
}

void PieceDirectory::AskFor(uint32_t zone, const Box& samples,
                            std::map<int, std::set<Bin>>& questions) const {
  const std::lock_guard lock(mutex_);
  ForEachBin(zone, samples, [&](const Bin& bin) {
    if (!lists_.contains(bin) && KeeperOf(bin) != rank_) questions[KeeperOf(bin)].insert(bin);
  });
}

void PieceDirectory::Answer(const Bin& bin, Bytes& answers) const {
  const std::lock_guard lock(mutex_);
  const auto list = lists_.find(bin);
  AppendValue(answers, bin);
  AppendSequence(answers, list != lists_.end() ? list->second : std::vector<PieceAddress>());
}

void PieceDirectory::Learn(ByteView answers) {
  const std::lock_guard lock(mutex_);
  for (ByteReader reader(answers); !reader.rest().empty();) {
    const auto bin = reader.Value<Bin>();
    lists_[bin] = reader.Vector<PieceAddress>();
  }
}

std::vector<PieceAddress> PieceDirectory::Near(uint32_t zone, const Box& samples) const {
  std::vector<PieceAddress> near;
  const std::lock_guard lock(mutex_);
  ForEachBin(zone, samples, [&](const Bin& bin) {
    const auto list = lists_.find(bin);
    if (list == lists_.end()) return;
    for (const PieceAddress& piece : list->second) {
      if (!Intersection(piece.valid, samples).Empty()) near.push_back(piece);
    }
  });
  std::ranges::sort(near, {},
                    [](const PieceAddress& one) { return std::pair(one.rank, one.piece); });
  return near;
}

}  // namespace sluice
