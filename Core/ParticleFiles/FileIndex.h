// The index that ends a particle data file. docs/format-particles.md describes each byte.
#pragma once

#include "Core/Base/SealedFile.h"
#include "Core/ParticleFiles/ParticleSchema.h"

namespace sluice {

inline constexpr SealedFormat kParticleIndexFormat{"SLUICEPI", 1, "Sluice particle index"};

// A file's space is cut into this many compact cells with equal numbers of particles, so that ranks
// can share the file.
inline constexpr int kCellsPerFile = 64;
inline constexpr uint32_t kMaxRunParticles = 1024;

// A random sample of a file's particles, in spatial order. Its ends count from the file's start.
struct ParticleTier {
  uint64_t runs_checksum = 0;
  uint64_t runs_end = 0;
  std::array<uint32_t, kCellsPerFile> cell_ends{};

  [[nodiscard]] uint32_t end() const { return cell_ends.back(); }
};
static_assert(sizeof(ParticleTier) == 272);

// Where the tiers of a file end, if they are dealt at random. Each adds a quarter to those before
// it.
std::vector<int64_t> UsualTierEnds(int64_t particles);

struct IndexHead {
  uint64_t seed = 0;  // Seeds the checksums, and the shuffles that pick part of a tier.
  uint64_t header_checksum = 0;
  std::vector<ParticleTier> tiers;

  [[nodiscard]] uint32_t FirstParticle(size_t tier, int cell = 0) const {
    if (cell > 0) return tiers[tier].cell_ends[cell - 1];
    return tier > 0 ? tiers[tier - 1].end() : 0;
  }
  [[nodiscard]] uint64_t FirstRun(size_t tier) const {
    return tier > 0 ? tiers[tier - 1].runs_end : 0;
  }
};

Bytes EncodeIndexHead(const IndexHead& head);
// Throws CorruptData, naming `path`, unless it is the head of `file`. A tier may be empty only in a
// file that `follows_ids`.
IndexHead DecodeIndexHead(ByteView sealed, const ParticleFile& file, bool follows_ids,
                          const std::string& path);

// A run: consecutive particles of a tier, which are close in space.
struct RunSpan {
  uint32_t first = 0;
  uint32_t count = 0;

  [[nodiscard]] uint64_t end() const { return uint64_t{first} + count; }
};

// Records of runs, as they are in a file: the span, the intervals, and each array's checksum.
class RunTable {
 public:
  RunTable(const ParticleArrays& arrays, int64_t runs)
      : arrays_(arrays.size()), record_bytes_(RecordBytes(arrays)), bytes_(runs * record_bytes_) {}

  static int64_t RecordBytes(const ParticleArrays& arrays) {
    return static_cast<int64_t>(sizeof(RunSpan) + IntervalCount(arrays) * sizeof(ValueRange) +
                                arrays.size() * sizeof(uint64_t));
  }

  [[nodiscard]] ByteSpan Records(uint64_t first, uint64_t end) {
    return ByteSpan(bytes_).subspan(first * record_bytes_, (end - first) * record_bytes_);
  }
  [[nodiscard]] RunSpan& span(size_t run) { return *At<RunSpan>(run, 0); }
  [[nodiscard]] ValueRange* intervals(size_t run) { return At<ValueRange>(run, sizeof(RunSpan)); }
  [[nodiscard]] uint64_t* checksums(size_t run) { return At<uint64_t>(run + 1, 0) - arrays_; }

 private:
  template <class T>
  T* At(size_t run, size_t offset) {
    return reinterpret_cast<T*>(bytes_.data() + run * record_bytes_ + offset);
  }

  size_t arrays_;
  size_t record_bytes_;
  Bytes bytes_;
};

// Of one run of one array, whose columns start at `first` and are `stride` values apart.
uint64_t RunChecksum(uint64_t seed, const RunSpan& run, const ArrayInfo& array,
                     const std::byte* first, int64_t stride);

inline int64_t IndexBytes(const ParticleFile& file, const ParticleArrays& arrays) {
  return file.head_bytes + file.runs * RunTable::RecordBytes(arrays);
}
inline int64_t IndexOffset(const ParticleFile& file, const ParticleArrays& arrays) {
  return file.header_bytes + file.particles * RecordBytes(arrays);
}

}  // namespace sluice
