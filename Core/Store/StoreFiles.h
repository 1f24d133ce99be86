// A store's files as its readers use them: opened on demand, counted, and with indexes cached.
#pragma once

#include <atomic>
#include <memory>
#include <utility>

#include "Core/Base/BlobCache.h"
#include "Core/Base/LruCache.h"
#include "Core/Store/Layout.h"

namespace sluice {

struct ReadCounts {
  int64_t reads = 0;
  int64_t bytes = 0;
};

// Thread-safe.
class StoreFiles {
 public:
  struct OpenTable {
    std::unique_ptr<ReadableFile> file;
    [[nodiscard]] static int64_t Charge() { return 1; }
  };
  // A file, and a number that tells its decoded parts of one type apart.
  using IndexKey = std::pair<FileId, uint64_t>;

  StoreFiles(FileSystem& files, StorePaths paths) : files_(files), paths_(std::move(paths)) {}

  [[nodiscard]] FileSystem& files() const { return files_; }
  [[nodiscard]] const StorePaths& paths() const { return paths_; }
  [[nodiscard]] ReadCounts counts() const { return {reads_, bytes_}; }
  [[nodiscard]] LruCache<IndexKey>& indexes() { return indexes_; }

  // From now on, Cached keeps what it loads in `cache`. Call it only while nothing is being read.
  void CacheIn(std::shared_ptr<BlobCache> cache) { cache_ = std::move(cache); }
  // The bytes of one numbered part of a file, from the cache or else from `load`, which must verify
  // them.
  Bytes Cached(const FileId& file, uint64_t part, const std::function<Bytes()>& load);

  std::shared_ptr<const StepContents> Step(uint32_t step, const StepRef& ref);

  // Throws CorruptData if the file's size is not the recorded one.
  std::shared_ptr<const OpenTable> Open(const TableInfo& table);
  std::shared_ptr<const OpenTable> Open(const FileId& id, const std::string& path, uint64_t bytes);
  void Read(const TableInfo& table, uint64_t offset, ByteSpan out);
  // Counts a read that did not go through Read.
  void Count(size_t bytes);
  // Lets the next read see files that were replaced by good copies.
  void CloseAll() { open_.Clear(); }

 private:
  // Leaves most of the usual limit of 1,024 descriptors to the application.
  static constexpr int64_t kMaxOpenFiles = 128;

  FileSystem& files_;
  StorePaths paths_;
  std::shared_ptr<BlobCache> cache_;
  LruCache<FileId> open_{kMaxOpenFiles};
  LruCache<IndexKey> indexes_{8 * kMiB};
  std::atomic<int64_t> reads_ = 0;
  std::atomic<int64_t> bytes_ = 0;
};

}  // namespace sluice
