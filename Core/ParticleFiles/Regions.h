// Which part of a step's space each of a reader's ranks gets.
#pragma once

#include "Core/ParticleFiles/ParticleFilter.h"
#include "Core/ParticleFiles/ParticleSchema.h"

namespace sluice {

struct FilePart {
  uint32_t file = 0;
  int first_cell = 0;
  int end_cell = 0;
};

// A run of files and their cells, without the files that `filter` rules out. The pieces are
// disjoint, compact and about equally full, and do not depend on the size of a sample.
std::vector<FilePart> RegionOf(const ParticleStep& step, const ParticleFilter& filter, int piece,
                               int pieces);

}  // namespace sluice
