// The lowest and highest values of an array, which a preview of it would miss.
#pragma once

#include <vector>

#include "Core/Grid/Catalog.h"
#include "Core/Grid/MissingValues.h"
#include "Core/Parallel/Collectives.h"

namespace sluice {

// A low and a high for each component, and then for the magnitude if there are several components.
// A low above its high means that no value was seen. An empty vector means that the ranges are
// unknown.
using ArrayRanges = std::vector<double>;

// The ranges of no values.
ArrayRanges EmptyRanges(int components);

// The ranges of `tuples`. Missing values are left out, and so is the magnitude of a tuple that has
// one.
ArrayRanges RangesOf(const ArrayInfo& array, ByteView tuples, const MissingValues& missing);

// Widens `ranges` to include `more`, which is of the same array.
void IncludeRanges(const ArrayRanges& more, ArrayRanges& ranges);
// Collective, for the same arrays on all ranks.
void IncludeRangesOfAllRanks(Communicator& ranks, std::span<ArrayRanges> all);

}  // namespace sluice
