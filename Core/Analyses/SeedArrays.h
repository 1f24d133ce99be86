// The arrays that seeds bring with them.
#pragma once

#include "Core/Analyses/Seeds.h"

namespace sluice {

// A seed's *row* is its tuples of all the arrays, one after another. Rows are kept by their seeds'
// ids, so that any rank can ask for any, wherever the seed has been dealt or its curve has gone.
class SeedArrays {
 public:
  SeedArrays() = default;
  // Collective. The arrays are the same on all ranks, and `rows` are those of this rank's seeds.
  SeedArrays(Job& job, std::vector<ArrayInfo> arrays, std::span<const Seed> seeds, Bytes rows);

  [[nodiscard]] const std::vector<ArrayInfo>& arrays() const { return arrays_; }
  [[nodiscard]] size_t row_bytes() const { return offsets_.back(); }
  [[nodiscard]] size_t OffsetOf(size_t array) const { return offsets_[array]; }

  // Nothing if there is none of that name. Throws Error if it has another number of components.
  [[nodiscard]] std::optional<size_t> Find(std::string_view name, int components) const;
  // Reads one value from `rows`, which RowsOf has returned.
  [[nodiscard]] double ValueOf(ByteView rows, int64_t row, size_t array, int component = 0) const;

  // Collective. Returns the rows of the seeds with those ids, in the same order.
  [[nodiscard]] Bytes RowsOf(Job& job, std::span<const int64_t> ids) const;

 private:
  std::vector<ArrayInfo> arrays_;
  std::vector<size_t> offsets_{0};
  Bytes rows_;  // Of the seeds whose id, modulo the number of ranks, is this rank.
};

std::vector<int64_t> IdsOf(std::span<const Seed> seeds);

}  // namespace sluice
