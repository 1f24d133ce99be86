// Moves compressed patches to the ranks that write them (Fan et al. 2021, section 4.3).
#pragma once

#include "Core/Parallel/Job.h"
#include "Core/Sources/Patches/PatchSchema.h"
#include "Core/Store/StoreWriter.h"

namespace sluice {

struct EncodedPatch {
  uint64_t id = 0;
  std::vector<Bytes> chunks;  // In the order of a file's sections.
};

struct PatchFiling {
  uint32_t step = 0;
  uint32_t first_file = 0;
  int file_count = 0;  // At most the ranks; 0 follows the size.
  size_t sections = 0;
};

// Collective. Writes all ranks' patches, in the order of their ids, to files that are even in
// bytes, and returns the same list on all ranks. An aggregator holds only a few MiB of its file at
// a time.
std::vector<PatchFile> WritePatchFiles(Job& job, StoreWriter& store, const Pyramids& pyramids,
                                       const PatchFiling& filing,
                                       std::span<const EncodedPatch> mine);

}  // namespace sluice
