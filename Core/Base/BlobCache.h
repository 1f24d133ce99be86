// Somewhere to keep bytes that never change and are slow to get again.
#pragma once

#include <functional>
#include <initializer_list>

#include "Core/Base/Hash.h"

namespace sluice {

// A key that names the same bytes for ever, in every process.
struct BlobId {
  uint64_t low = 0;
  uint64_t high = 0;

  static BlobId Of(std::initializer_list<uint64_t> parts) {
    const ByteView bytes = std::as_bytes(std::span(parts.begin(), parts.size()));
    return {Checksum(bytes, 1), Checksum(bytes, 2)};
  }
};

// Thread-safe.
class BlobCache {
 public:
  virtual ~BlobCache() = default;

  // Returns the cached bytes, or else calls `load` and caches its result. `load` must verify the
  // bytes that it returns. Its exceptions are passed on, but the cache's own failures are not.
  virtual Bytes GetOrLoad(const BlobId& id, const std::function<Bytes()>& load) = 0;
};

}  // namespace sluice
