// What the manifest, the step files and the data files of a .patches data set say.
#pragma once

#include "Core/Sources/Patches/Pyramid.h"
#include "Core/Store/Key.h"
#include "Core/Store/Layout.h"

namespace sluice {

inline constexpr SealedFormat kPatchFileFormat{"SLUICEPF", 1, "Sluice patch file"};

struct PatchFile {
  uint64_t first_patch = 0;
  uint64_t last_patch = 0;
  int64_t patches = 0;
  int64_t bytes = 0;
  Box bounds;
};

// How well one array of one step was compressed.
struct CompressionReport {
  double tolerance = 0;
  int64_t stored_bytes = 0;
  double largest_error = 0;
  double psnr = kInfinity;

  [[nodiscard]] double Ratio(const Pyramids& pyramids, const ArrayInfo& array) const {
    return static_cast<double>(pyramids.BytesOf(array)) / static_cast<double>(stored_bytes);
  }

  // One line, without a newline.
  [[nodiscard]] std::string Describe(const Pyramids& pyramids, const ArrayInfo& array) const;
};

struct PatchStep {
  std::vector<PatchFile> files;  // In the order of their patches' ids.
  std::vector<CompressionReport> reports;
};

// A chunk is one level of one array of one patch, and then its checksum. A file has them by level,
// then in the order of the step's arrays, and then by patch.
struct PatchIndex {
  FileId file;  // The commit, the step and the file's number.
  std::vector<uint64_t> patches;
  std::vector<uint32_t> chunk_bytes;  // 0 for a patch that has no samples of the array.

  // A section is the chunks of one level and array.
  static int64_t EncodedBytes(int64_t patches, int64_t sections) {
    return 24 + int64_t{sizeof(FileId)} + patches * (8 + 4 * sections);
  }
};

// Ties a chunk to its place. `array` is its place among the step's.
inline uint64_t ChunkSeed(uint64_t commit, uint32_t step, int level, uint32_t array,
                          uint64_t patch) {
  return commit ^ HashOf(Key{step, static_cast<uint32_t>(level), array, patch});
}

// The decoders throw CorruptData, naming `path`, for anything that could not have been written.
std::string EncodePatchLayout(const PatchLayout& layout);
Pyramids DecodePyramids(std::string_view encoded, const Catalog& catalog, const std::string& path);
std::string EncodePatchStep(const PatchStep& step);
PatchStep DecodePatchStep(std::string_view encoded, const Pyramids& pyramids, size_t arrays,
                          const std::string& path);
Bytes EncodePatchIndex(const PatchIndex& index);
PatchIndex DecodePatchIndex(ByteView sealed, const FileId& id, const PatchFile& file,
                            const std::string& path);

}  // namespace sluice
