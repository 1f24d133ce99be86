// A user's files, which are opened read-only and on demand, and are watched for changes.
#pragma once

#include "Core/Base/FileSystem.h"
#include "Core/Base/LruCache.h"
#include "Core/Sources/InPlace/ArrayFile.h"
#include "Core/Sources/InPlace/ChunkCache.h"

namespace sluice {

class HeaderLog;
class ZarrFile;

// A Zarr store counts as one file. Thread-safe, but for Add. Failures throw Error and name the
// file.
class SourceFiles {
 public:
  // Until it is called with null, what is read goes into the log or comes from it. A rank that has
  // replayed a log leaves it to the log's writer to notice changes between jobs.
  void UseLog(HeaderLog* log);
  // Differs between ranks unless they have the very same file at that path, and not each a copy.
  static uint64_t IdentityOf(const std::string& path);

  // Returns its number.
  uint32_t Add(const std::string& path);

  [[nodiscard]] const std::string& path(uint32_t file) const { return files_[file].path; }
  [[nodiscard]] int64_t Size(uint32_t file) const { return files_[file].stamp.bytes; }

  [[nodiscard]] bool IsZarr(uint32_t file) const { return files_[file].zarr != nullptr; }
  [[nodiscard]] bool IsRemote() const;
  // Makes reads that are waiting for a network throw Aborted now.
  void Interrupt();

  // Differs between any two states of the files.
  [[nodiscard]] uint64_t Version() const;
  [[nodiscard]] bool HasChanged() const;

  std::shared_ptr<const ReadableFile> Raw(uint32_t file);
  std::shared_ptr<const ArrayFile> Arrays(uint32_t file, OpenArrayFile open);

  // Fewer than `bytes` if the file ends first.
  Bytes Peek(uint32_t file, int64_t offset, int64_t bytes);

  // Must follow each batch of reads. Throws if the file has changed, since the batch may then mix
  // old and new contents.
  void FinishReads(uint32_t file, int64_t reads, int64_t bytes);

  [[nodiscard]] SourceCounts counts() const;

  [[nodiscard]] ChunkCache& chunks() { return chunks_; }

  // Ends a job's use.
  void CloseAll() {
    open_.Clear();
    chunks_.SetTracing(false);
  }

 private:
  struct Stamp {
    int64_t bytes = -1;
    int64_t modified_ns = 0;
    int64_t changed_ns = 0;
    uint64_t inode = 0;

    bool operator==(const Stamp&) const = default;
  };
  struct File {
    std::string path;
    Stamp stamp;
    std::shared_ptr<ZarrFile> zarr;
  };
  struct Handle {
    std::unique_ptr<ReadableFile> raw;
    std::unique_ptr<ArrayFile> arrays;

    [[nodiscard]] static int64_t Charge() { return 1; }
  };

  static Stamp StampOf(const File& file);
  void CheckUnchanged(uint32_t file) const;
  Bytes Logged(const std::string& question, const std::function<Bytes()>& find) const;
  std::shared_ptr<const ArrayFile> OpenArrays(uint32_t file, OpenArrayFile open);

  HeaderLog* log_ = nullptr;
  bool has_replayed_ = false;
  std::vector<File> files_;
  std::vector<ZarrFile*> stores_;
  LruCache<std::pair<uint32_t, uintptr_t>> open_{32};
  ChunkCache chunks_;
  std::atomic<int64_t> reads_ = 0;
  std::atomic<int64_t> bytes_ = 0;
};

}  // namespace sluice
