// Finds which ranks hold a box of a grid, without any rank knowing all the pieces.
#pragma once

#include <mutex>
#include <set>

#include "Core/Grid/Box.h"
#include "Core/Parallel/Collectives.h"

namespace sluice {

struct PieceAddress {
  int rank = 0;
  int piece = 0;
  uint32_t zone = 0;
  Box valid;
};

// It is a tree of two levels. The zones are cut into bins, a few pieces wide, and a hash of each
// bin names the rank that lists the pieces in it. A rank starts with the lists of the bins that its
// own pieces touch, and learns others as it needs them. Thread-safe.
class PieceDirectory {
 public:
  struct Bin {
    uint64_t zone = 0;
    uint64_t code = 0;

    // NOLINTNEXTLINE(modernize-use-nullptr): a false alarm on defaulted comparisons.
    auto operator<=>(const Bin&) const = default;
  };

  // Collective.
  PieceDirectory(Communicator& ranks, std::span<const PieceAddress> mine);

  // Adds to `questions` the bins of a box that are not yet known here, under the ranks that list
  // them.
  void AskFor(uint32_t zone, const Box& samples, std::map<int, std::set<Bin>>& questions) const;
  // Appends the list of a bin that is this rank's to keep, in the form that Learn takes.
  void Answer(const Bin& bin, Bytes& answers) const;
  void Learn(ByteView answers);

  // The pieces that may overlap a box, sorted by rank and then by number. The box's bins must have
  // been learned. A piece that is in several of them is listed several times.
  [[nodiscard]] std::vector<PieceAddress> Near(uint32_t zone, const Box& samples) const;

 private:
  template <class Visit>
  void ForEachBin(uint32_t zone, const Box& box, const Visit& visit) const;
  [[nodiscard]] int KeeperOf(const Bin& bin) const;

  int rank_;
  int ranks_;
  Index3 bin_size_{};
  mutable std::mutex mutex_;
  std::map<Bin, std::vector<PieceAddress>> lists_;
};

}  // namespace sluice
