// How many bytes each rank of a larger run would have, from a run that was measured.
#pragma once

#include "Core/Sources/Patches/PatchStore.h"

namespace sluice {

// Compressed bytes for each sample, on the lattice of a step's patches.
struct MeasuredLoad {
  Box patches;
  std::vector<double> density;
};

MeasuredLoad MeasureLoad(const PatchStore& store, uint32_t step);

// Trilinear between the patches' centres (Fan et al. 2021, section 5.3). `place` is in the unit
// cube.
double DensityAt(const MeasuredLoad& load, const Vec3& place);

}  // namespace sluice
