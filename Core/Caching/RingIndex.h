// The index file of a local tier: a header, and a hash table of where blobs lie in the ring.
// docs/format.md describes each byte.
#pragma once

#include <array>
#include <optional>

#include "Core/Base/Descriptor.h"

namespace sluice {

// How a tier's size is divided, and how far it has been written.
struct RingState {
  static constexpr uint64_t kHeaderBytes = 64;    // Of both files.
  static constexpr uint64_t kBytesPerSlot = 512;  // Of the tier's size.

  uint64_t limit_bytes = 0;  // Of both files together.
  uint64_t head = 0;  // All bytes ever written or skipped. A position's offset is modulo Capacity.

  [[nodiscard]] uint64_t Buckets() const { return limit_bytes / (16 * kBytesPerSlot) + 1; }
  [[nodiscard]] uint64_t IndexBytes() const;
  [[nodiscard]] uint64_t Capacity() const { return limit_bytes - IndexBytes() - kHeaderBytes; }
};

// Empty, a record's place, or a claim.
struct RingSlot {
  static constexpr uint32_t kClaim = UINT32_MAX;

  uint64_t hash = 0;
  uint64_t position = 0;  // For a claim: the process's id, above 40 bits of milliseconds.
  uint32_t bytes = 0;
  uint32_t check = 0;

  static RingSlot ClaimOn(uint64_t hash);

  [[nodiscard]] bool IsLiveRecord(const RingState& ring) const {
    return bytes != 0 && bytes != kClaim && position + bytes <= ring.head &&
           ring.head - position <= ring.Capacity();
  }
  // Whether the claim is recent, and the process that made it still runs.
  [[nodiscard]] bool IsLiveClaim() const;
};

// The index is read and written with system calls rather than mapped, since touching a mapping of a
// truncated file ends the process. Only Find and State may run without the tier's lock.
class RingIndex {
 public:
  explicit RingIndex(const Descriptor& file) : file_(file) {}

  // Nothing if the header is not whole.
  [[nodiscard]] std::optional<RingState> State() const;
  void SetState(const RingState& ring) const;
  // Whether the file has never had a header, or a resize was interrupted before it got a new one.
  [[nodiscard]] bool IsBlank() const;
  // Empties the file, header included, and gives it the size that `ring` needs.
  void Clear(const RingState& ring) const;

  // The slot with that hash, or else an empty one. Sets `damaged` if it meets a slot that fails its
  // check, which without the lock may be one that is being written.
  [[nodiscard]] RingSlot Find(const RingState& ring, uint64_t hash, bool& damaged) const;
  // Replaces the slot with the same hash, or else one that is no longer live, or else the bucket's
  // oldest.
  void Set(const RingState& ring, RingSlot slot) const;
  // Returns at most `most` records.
  [[nodiscard]] std::vector<RingSlot> LiveRecords(const RingState& ring, size_t most) const;

 private:
  const Descriptor& file_;
};

}  // namespace sluice
