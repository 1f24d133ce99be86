// Reads one commit of a key-value store: the Global SST of Guo et al. (2014), section 4.3.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "Core/Parallel/Job.h"
#include "Core/Store/Lookup.h"

namespace sluice {

// Thread-safe. It sees the same contents for as long as it lives, whatever is written meanwhile:
// writers keep the files of a commit that has readers. Failures throw Error and name the file.
class StoreReader {
 public:
  // Collective. Rank 0 reads the manifest and nothing else; all ranks see that commit.
  StoreReader(Job& job, FileSystem& files, const StorePaths& named);

  // For the holder of the store's transaction. It takes no lease, as nobody else can remove the
  // files.
  StoreReader(FileSystem& files, const StorePaths& paths, Manifest manifest)
      : files_(std::make_unique<StoreFiles>(files, paths)), manifest_(std::move(manifest)) {}

  [[nodiscard]] const Manifest& manifest() const { return manifest_; }
  [[nodiscard]] StoreFiles& files() const { return *files_; }

  // Throws CorruptData unless it has the steps from 0 up to `count`.
  void CheckSteps(uint32_t count) const;
  // Empty for a step that is not in the store.
  [[nodiscard]] std::shared_ptr<const StepContents> Step(uint32_t step) const;

  [[nodiscard]] std::optional<Bytes> Get(const Key& key) const;

  // Calls found(position in `keys`, value) for each key that has a value, in no set order. The
  // reads are in flight together, and those of neighbouring values are joined.
  void GetMany(std::span<const Key> keys, const ValueFound& found) const;

  // Visits the entry of each key of `step` that has a value, in key order.
  void ForEachKey(uint32_t step, const std::function<void(const TableEntry&)>& visit) const;

 private:
  std::unique_ptr<StoreFiles> files_;
  std::unique_ptr<FileLock> lease_;
  Manifest manifest_;
};

}  // namespace sluice
