// What has been read of one part of one data file, kept so that a larger sample reads only more.
#pragma once

#include "Core/ParticleFiles/DataFileReader.h"
#include "Core/ParticleFiles/ParticleIds.h"
#include "Core/ParticleFiles/ParticleStore.h"

namespace sluice {

// A `share` is how many of the file's particles are in the sample, before the part's cells and the
// filter narrow it; or else a limit of their keys. One thread uses it at a time. After a failure it
// must be dropped.
class PartSample {
 public:
  // The arguments must outlive it.
  PartSample(const ParticleStore& store, const ParticleStore::Step& step,
             const ParticleFilter& filter, const FilePart& part)
      : store_(store), step_(step), filter_(filter), part_(part) {}

  [[nodiscard]] uint32_t file() const { return part_.file; }

  // Is called often, with the memory that has just been taken, and may throw.
  using Watch = std::function<void(int64_t bytes)>;

  // Reads what a share needs. With no filter, a whole file is left to be read straight to its place
  // by CopyTo.
  void Load(int64_t share, const Watch& watch);
  // Count and CopyTo need an earlier Load of at least that share, or of exactly that share if it
  // was the whole file.
  [[nodiscard]] int64_t Count(int64_t share) const;
  void CopyTo(int64_t share, std::vector<std::byte*> out, const Watch& watch) const;

 private:
  struct Chunk {
    size_t count = 0;
    std::vector<Bytes> tuples;
  };

  [[nodiscard]] DataFileReader Open() const;
  [[nodiscard]] bool IsReadInPlace(int64_t share) const {
    return filter_.TakesAll() &&
           share == (step_.id_array != 0 ? kKeyLimit : step_.files[part_.file].particles);
  }
  // How many tiers it takes to hold a share that is not 0.
  [[nodiscard]] size_t TiersFor(int64_t share) const {
    return std::ranges::lower_bound(tier_ends_, share) - tier_ends_.begin() + 1;
  }
  void TurnByIds(size_t first_chunk, size_t first_turn);
  std::vector<std::byte*> Keep(std::span<const uint32_t> places);
  void Advance(std::vector<std::byte*>& out, size_t particles) const;

  const ParticleStore& store_;
  const ParticleStore::Step& step_;
  const ParticleFilter& filter_;
  FilePart part_;

  std::optional<IndexHead> head_;
  std::vector<int64_t> tier_ends_;  // As shares.
  size_t loaded_tiers_ = 0;
  std::vector<Chunk> chunks_;
  std::vector<int64_t> turns_;  // A kept particle is in every share greater than its turn.
};

}  // namespace sluice
