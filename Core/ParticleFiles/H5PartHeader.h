// What makes a data file plain HDF5, in the layout that H5Part readers expect.
#pragma once

#include "Core/ParticleFiles/Particles.h"

namespace sluice {

// The data sets for each component of each array: x, y, z, name, or name_0, name_1 and so on. A
// name that HDF5 or an H5Part reader would misread is changed here, and exact in the manifest.
std::vector<std::string> H5PartColumnNames(const ParticleArrays& arrays);

// The start of an HDF5 file that goes on with those columns, and then `index_bytes`, with no gaps.
// HDF5 itself touches no file, so the caller's writes can be checked, synced and undone like any
// others. Only the pipeline's thread may call it.
Bytes H5PartHeader(const ParticleArrays& arrays, int64_t particles, int64_t index_bytes,
                   double time);

}  // namespace sluice
