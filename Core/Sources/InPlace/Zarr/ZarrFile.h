// A Zarr store as a file of named arrays.
#pragma once

#include "Core/Base/LruCache.h"
#include "Core/Base/Memory.h"
#include "Core/Sources/InPlace/Zarr/ZarrMetadata.h"

namespace sluice {

class HeaderLog;

class ZarrFile final : public ArrayFile {
 public:
  // Null unless it is a URL, a folder, or the document at the top of a store, which is what a file
  // dialog can choose. With a `log`, its metadata goes into that or comes from it.
  static std::shared_ptr<ZarrFile> Open(std::string path_or_url, HeaderLog* log);
  explicit ZarrFile(std::unique_ptr<ObjectStore> store, HeaderLog* log = nullptr);

  [[nodiscard]] ObjectStore& store() const { return *store_; }
  [[nodiscard]] uint64_t checksum() const { return metadata_.checksum; }

  [[nodiscard]] std::vector<Variable> List() const override;
  void Read(const Variable& variable, std::span<const int64_t> start,
            std::span<const int64_t> count, std::byte* out) const override;

 private:
  using Indices = std::vector<int64_t>;
  // An offset and a length for each chunk. It is empty if the shard is absent.
  struct ShardIndex {
    Bytes entries;

    [[nodiscard]] int64_t Charge() const { return 256 + std::ssize(entries); }
  };
  struct Fetching {
    Indices chunk;
    std::string key;
    ObjectStore::Pending pending;  // Null if the chunk is known to be absent.
  };

  [[nodiscard]] Fetching Fetch(const ZarrArray& array, const Indices& chunk) const;
  [[nodiscard]] ShardIndex ReadIndex(const ZarrArray& array, const std::string& key) const;
  [[nodiscard]] Bytes Decode(const std::string& key, ByteView stored, const ZarrCodecs& codecs,
                             int64_t value_bytes, int64_t bytes) const;

  std::unique_ptr<ObjectStore> store_;
  ZarrMetadata metadata_;
  mutable LruCache<std::string> indexes_{8 * kMiB};
};

}  // namespace sluice
