// A cache of blobs outside this process's memory.
#pragma once

#include <memory>
#include <optional>

#include "Core/Base/BlobCache.h"

namespace sluice {

struct Blob {
  BlobId id;
  std::shared_ptr<const Bytes> bytes;
};

// Thread-safe. It delivers only bytes that pass their checksum. A call throws Error if the tier
// cannot be used; damage that it can mend goes to the Complain it was made with.
class Tier {
 public:
  using Complain = std::function<void(const std::string& sentence)>;
  // A blob that `is_fading` will soon be evicted, unless it is put again.
  using Found = std::function<void(size_t position, ByteView bytes, bool is_fading)>;

  virtual ~Tier() = default;

  virtual void Get(std::span<const BlobId> ids, const Found& found) = 0;
  // It may leave out a blob that it has no room for.
  virtual void Put(std::span<const Blob> blobs) = 0;

  // Says that the caller is about to fetch these blobs. Returns the positions of the ones that it
  // should fetch: the others are in the tier by now, or are being fetched by another thread or
  // process. Blobs that were put before Mark returned `since` count as absent.
  virtual std::vector<size_t> Claim(std::span<const BlobId> ids, uint64_t since) = 0;
  virtual uint64_t Mark() = 0;
  // Releases the claims on blobs that will not be put after all.
  virtual void Abandon(std::span<const BlobId> ids) = 0;
};

// A claim that is older than this is taken to be forgotten.
inline constexpr double kClaimSeconds = 3;

// Every tier stores this checksum after the blob.
inline uint64_t BlobChecksum(const BlobId& id, ByteView bytes) {
  return Checksum(bytes, id.high) ^ id.low;
}

inline void AppendChecked(Bytes& out, const Blob& blob) {
  Append(out, *blob.bytes);
  AppendValue(out, BlobChecksum(blob.id, *blob.bytes));
}

// The blob within `record`, or nothing if its checksum fails.
inline std::optional<ByteView> CheckedBlob(const BlobId& id, ByteView record) {
  if (record.size() < sizeof(uint64_t)) return std::nullopt;
  const ByteView bytes = record.first(record.size() - sizeof(uint64_t));
  const auto stored = ByteReader(record.subspan(bytes.size())).Value<uint64_t>();
  return stored == BlobChecksum(id, bytes) ? std::optional(bytes) : std::nullopt;
}

}  // namespace sluice
