// A tier in a folder, which all of a user's processes on a machine share and which outlives them.
#pragma once

#include "Core/Caching/Tier.h"

namespace sluice {

inline constexpr int64_t kMinTierBytes = 16 << 10;

struct BlobTotals {
  double count = 0;
  double bytes = 0;
  int64_t largest_bytes = 0;
};

// The size that a tier needs to hold all of these blobs at once.
double LocalTierBytesFor(const BlobTotals& blobs);

// Blobs are written to one large file as a ring buffer, so the newest overwrite the oldest, and an
// index file says where they are. The two files lie in a private folder within `directory`, never
// exceed `limit_bytes` together, and are the only ones it touches. A tier of another size is
// resized.
std::unique_ptr<Tier> OpenLocalTier(const std::string& directory, int64_t limit_bytes,
                                    Tier::Complain complain);

}  // namespace sluice
