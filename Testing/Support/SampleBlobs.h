// Blobs for a tier, whose bytes depend on their number alone.
#pragma once

#include "Core/Caching/Tier.h"

namespace sluice {

inline BlobId SampleId(uint64_t number) { return BlobId::Of({number}); }
// Up to 3,000 bytes.
Bytes SampleBlob(uint64_t number);

void PutSamples(Tier& tier, const std::vector<uint64_t>& numbers);

struct SampleTally {
  int right = 0;
  int wrong = 0;
};
SampleTally GetSamples(Tier& tier, uint64_t first, uint64_t count);

}  // namespace sluice
