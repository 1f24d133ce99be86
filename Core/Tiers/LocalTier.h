// A tier in a folder, which all of a user's processes on a machine share and which outlives them.
#pragma once

#include "Core/Tiers/Tier.h"

namespace sluice {

inline constexpr int64_t kMinTierBytes = 16 << 10;

// The bytes of blobs, with their checksums, that a tier of that size is sure to hold at once.
int64_t LocalTierRoom(int64_t limit_bytes, int64_t largest_blob_bytes);

// Blobs are written round and round one large file, so the newest overwrite the oldest, and an
// index says where they are. The two files lie in a private folder within `directory`, never exceed
// `limit_bytes` together, and are the only ones it touches. A tier of another size is resized.
std::unique_ptr<Tier> OpenLocalTier(const std::string& directory, int64_t limit_bytes,
                                    Tier::Complain complain);

}  // namespace sluice
