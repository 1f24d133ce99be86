// Between the point data of seeds and their rows. See SeedArrays.
#pragma once

#include "Core/Analyses/SeedArrays.h"
#include "Core/Pipeline/BlockTree.h"

class vtkFieldData;

namespace sluice {

// One seed's point among the leaves of its source.
struct LeafPoint {
  uint32_t leaf = 0;
  int64_t point = 0;
};

// Collective. The numeric point arrays of all leaves. One that some lack, or have in another type,
// is kept in doubles, with NaN where it is absent.
SeedArrays ReadSeedArrays(Job& job, const std::vector<Leaf>& leaves, std::span<const Seed> seeds,
                          std::span<const LeafPoint> sources);

// Adds the arrays whose names are not taken. Each of the `tuples` has the row that `row_of` gives.
void WriteSeedArrays(const SeedArrays& arrays, ByteView rows, int64_t tuples,
                     const std::function<int64_t(int64_t)>& row_of, vtkFieldData* to);

}  // namespace sluice
