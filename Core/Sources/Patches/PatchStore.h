// A .patches data set, opened for reading.
#pragma once

#include "Core/Sources/Patches/ChunkReader.h"
#include "Core/Sources/Tiles.h"

namespace sluice {

// Pages are cut from decoded patches. Half of the budget caches those, for neighbouring pages.
class PatchStore final : public StoredField {
 public:
  // Collective. Reads only the manifest.
  PatchStore(Job& job, Origin origin);

  [[nodiscard]] const Pyramids& pyramids() const { return pyramids_; }
  [[nodiscard]] std::shared_ptr<const ChunkReader> ChunksOf(uint32_t step) const;
  // Whether the step's own files have the array in that zone.
  [[nodiscard]] bool HasChunks(const ArrayAt& which) const {
    return catalog().arrays[which.array].IsIn(which.zone) &&
           StepOfPages(*this, which) == which.step;
  }

  // Inside Job::Together. Fills `out` with a box of a level's samples, which may be the preview's.
  void ReadLevel(Job& job, const ArrayAt& which, int level, const Box& samples,
                 std::byte* out) const;

  [[nodiscard]] std::vector<std::string> Notes() const override;
  [[nodiscard]] int64_t PreviewBytes(uint32_t array) const override;
  [[nodiscard]] std::shared_ptr<const RangeIndex> RangesOfPages(const ArrayAt& which,
                                                                int component) const override;
  int64_t ReserveMemory(int64_t index_bytes, int64_t budget_bytes) override;
  void Read(std::span<const Key> keys, const Deliver& deliver) override;

 private:
  // Calls take(tile) for each of a zone's patches, whose `codes` ascend, with its box in the
  // level's indices.
  void DecodePatches(const ChunkReader& chunks, const ArrayAt& which, int level,
                     std::span<const uint64_t> codes, const std::function<void(Tile)>& take) const;
  [[nodiscard]] std::shared_ptr<const Tile> DecodedPatch(const ArrayAt& which,
                                                         uint64_t patch) const;

  Pyramids pyramids_;
  mutable LruCache<uint32_t> steps_{4 * kMiB};
};

}  // namespace sluice
