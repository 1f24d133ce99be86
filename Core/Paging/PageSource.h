// Where pages come from: a store, data sets in memory, or anything else laid out in blocklets.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "Core/Grid/Catalog.h"
#include "Core/Store/Key.h"

namespace sluice {

// Totals since the source was made.
struct SourceCounts {
  int64_t origin_reads = 0;
  int64_t origin_bytes = 0;
  int64_t peer_hits = 0;

  SourceCounts operator+(const SourceCounts& other) const {
    return {origin_reads + other.origin_reads, origin_bytes + other.origin_bytes,
            peer_hits + other.peer_hits};
  }
  SourceCounts operator-(const SourceCounts& other) const {
    return {origin_reads - other.origin_reads, origin_bytes - other.origin_bytes,
            peer_hits - other.peer_hits};
  }
};

// A page is one array of one blocklet at one step: the tuples of Tiling::Page, x fastest.
// Thread-safe. Failures throw Error.
class PageSource {
 public:
  using Deliver = std::function<void(size_t position, ByteView page)>;

  virtual ~PageSource() = default;

  [[nodiscard]] virtual const Catalog& catalog() const = 0;
  [[nodiscard]] virtual SourceCounts counts() const = 0;

  // Delivers each key's page once, in no set order, on the calling thread. It may block.
  virtual void Read(std::span<const Key> keys, const Deliver& deliver) = 0;

  // How many threads it pays to have in Read at once.
  [[nodiscard]] virtual int UsefulReaders() const = 0;

  // Sets aside part of a memory budget for the source's indexes, and returns how much.
  virtual int64_t TakeShareOfBudget(int64_t /*budget_bytes*/) { return 0; }
  // The most of that share in use since the last call.
  virtual int64_t TakePeakBytes() { return 0; }
};

}  // namespace sluice
