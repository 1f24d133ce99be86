// Reads the chunks of one step of a .patches data set, checking every byte.
#pragma once

#include "Core/Sources/Blocklets/StoredField.h"
#include "Core/Sources/Patches/PatchSchema.h"

namespace sluice {

struct StoredChunk {
  Bytes bytes;  // Without the checksum.

  [[nodiscard]] int64_t Charge() const { return 256 + std::ssize(bytes); }
};

// Thread-safe. Indexes, and chunks of all but the finest level, stay in the store's cache. Failures
// throw Error and name the file.
class ChunkReader {
 public:
  // The arguments must outlive it.
  ChunkReader(const StoredField& field, const Pyramids& pyramids, uint32_t step);

  [[nodiscard]] const PatchStep& step() const { return step_; }
  [[nodiscard]] int64_t Charge() const { return 1024 + std::ssize(step_.files) * 128; }
  [[nodiscard]] std::string PathOf(uint32_t file) const;
  [[nodiscard]] uint32_t FileOf(uint64_t patch) const;

  // The place of one of the store's arrays among the step's.
  [[nodiscard]] uint32_t PlaceOf(uint32_t array) const;

  // The key under which the store's cache may keep something made from a chunk of the finest level.
  [[nodiscard]] StoreFiles::IndexKey KeyOf(int level, uint32_t place, uint64_t patch) const;

  // One for each of `patches`, which ascend and have samples of the array. Neighbours in a file are
  // read with one request.
  [[nodiscard]] std::vector<std::shared_ptr<const StoredChunk>> Read(
      int level, uint32_t place, std::span<const uint64_t> patches) const;

  struct FileIndex {
    std::vector<uint64_t> patches;
    std::vector<int64_t> offsets;  // Of each chunk, and then of the file's end.

    [[nodiscard]] int64_t Charge() const {
      return 256 + 8 * std::ssize(patches) + 8 * std::ssize(offsets);
    }
  };
  [[nodiscard]] std::shared_ptr<const FileIndex> IndexOf(uint32_t file) const;

 private:
  [[nodiscard]] FileId IdOf(uint32_t file) const { return {commit_, number_, file}; }
  [[nodiscard]] Bytes ReadRange(uint32_t file, int64_t offset, int64_t bytes,
                                const std::function<void(ByteView)>& check) const;
  size_t ReadNeighbours(int level, uint32_t place, std::span<const uint64_t> patches,
                        std::span<std::shared_ptr<const StoredChunk>> out) const;

  StoreFiles& store_;
  int levels_;
  uint32_t number_;
  uint64_t commit_ = 0;
  std::vector<uint32_t> arrays_;
  PatchStep step_;
};

}  // namespace sluice
