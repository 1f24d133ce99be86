// The particles that one rank has to write, and which data file each belongs in.
#pragma once

#include <map>

#include "Core/Parallel/Job.h"
#include "Core/ParticleFiles/Particles.h"
#include "Core/ParticleFiles/Partition.h"

namespace sluice {

// It copies no particle before Pack. All calls are for use inside Job::Together.
class LocalParticles {
 public:
  // The arguments must outlive it. Throws Error for a position that is not finite.
  LocalParticles(Job& job, const ParticleArrays& arrays, std::span<const ParticleBlock> blocks);

  [[nodiscard]] const ParticleArrays& arrays() const { return arrays_; }
  [[nodiscard]] int64_t count() const { return count_; }
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  [[nodiscard]] Vec3 Position(int64_t particle) const;

  // Sorts the particles by leaf, and returns how many are in each leaf that has any.
  std::map<uint32_t, int64_t> Assign(const Partition& partition);
  // Copies a leaf's particles to `out`, which has a place for each array.
  void Pack(uint32_t leaf, std::span<std::byte* const> out) const;

 private:
  struct Slice {
    const ParticleBlock* block = nullptr;
    int64_t first = 0;  // In the block.
    int64_t count = 0;
    int64_t before = 0;  // The particles in earlier slices.
    Bounds bounds;
    std::vector<uint32_t> by_leaf;  // Empty if it is all in one leaf.
  };
  struct Segment {
    uint32_t leaf = 0;
    const Slice* slice = nullptr;
    uint32_t first = 0;  // In `by_leaf`.
    uint32_t count = 0;
  };

  [[nodiscard]] const std::byte* TuplesOf(const Slice& slice, size_t array) const {
    return slice.block->tuples[array] + slice.first * arrays_[array].TupleBytes();
  }
  void Measure(Slice& slice) const;
  std::vector<Segment> Sort(Slice& slice, const Partition& partition) const;

  Job& job_;
  const ParticleArrays& arrays_;
  std::vector<Slice> slices_;
  int64_t count_ = 0;
  Bounds bounds_;
  std::map<uint32_t, std::vector<Segment>> segments_;
};

}  // namespace sluice
