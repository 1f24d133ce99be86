// The particles that a streak surface starts with, and which rank has which.
#pragma once

#include <algorithm>
#include <bit>

#include "Core/Base/Hash.h"

namespace sluice {

// Names a particle by where and when it is released.
struct Birth {
  double parameter = 0;  // See SeedCurves.
  double release = 0;    // In release intervals from the start.

  bool operator==(const Birth&) const = default;
};

struct BirthHash {
  size_t operator()(const Birth& birth) const noexcept {
    return Mix(Mix(std::bit_cast<uint64_t>(birth.parameter)) +
               std::bit_cast<uint64_t>(birth.release));
  }
};

// The lattice has a column for each point of the seed curves, and a row for each release. Its nodes
// are numbered column by column, and each rank has a run of them. With a node go the cell that lies
// above it in both directions, and all the particles that refinement adds there.
struct StreakLattice {
  int64_t columns = 0;
  int64_t first_release = 0;
  int64_t rows = 0;
  int ranks = 1;               // Only the first `ranks` ranks have nodes.
  bool keeps_columns = false;  // No column is cut between ranks.

  [[nodiscard]] int64_t NodeOf(const Birth& birth) const {
    return static_cast<int64_t>(birth.parameter) * rows + static_cast<int64_t>(birth.release) -
           first_release;
  }
  [[nodiscard]] bool Has(const Birth& birth) const {
    const int64_t row = static_cast<int64_t>(birth.release) - first_release;
    return row >= 0 && row < rows;
  }
  [[nodiscard]] int64_t FirstNodeOf(int rank) const {
    return Units() * std::min(rank, ranks) / ranks * (keeps_columns ? rows : 1);
  }
  [[nodiscard]] int RankOf(const Birth& birth) const {
    if (ranks == 1) return 0;
    return static_cast<int>(((NodeOf(birth) / (keeps_columns ? rows : 1) + 1) * ranks - 1) /
                            Units());
  }

 private:
  [[nodiscard]] int64_t Units() const { return keeps_columns ? columns : columns * rows; }
};

}  // namespace sluice
