// Puts longitudes in order, where a file's numbers for them start again in the middle of the grid.
#pragma once

#include "Core/Sources/InPlace/LazyArray.h"

namespace sluice {

// The grid's columns are those of the file from `first` to its last, and then those from `skipped`
// up to `first`.
struct ColumnOrder {
  int64_t size = 0;  // In the file.
  int64_t first = 0;
  int64_t skipped = 0;  // 1 if the file's first column is its last again.

  // Reorders the columns of an array that is in the file's order.
  [[nodiscard]] LazyArray Of(LazyArray array) const;
};

// Adds whole turns, so that they only rise or only fall.
void UnwrapLongitudes(std::vector<double>& longitudes);

// The place of the last longitude before a gap that is many cells wide, if there is one.
std::optional<size_t> FindLongitudeGap(const std::vector<double>& longitudes);

// A region that is cut from a global grid across its seam has its two ends in the middle, with a
// gap between them. This moves the gap to the outside. The first longitude keeps its number.
ColumnOrder JoinAcrossSeam(std::vector<double>& longitudes);

}  // namespace sluice
