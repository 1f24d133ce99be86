// Moves particles to the ranks that write them: counts first, then the particles themselves
// (Kumar et al. 2019, section 3.3).
#pragma once

#include "Core/Base/Memory.h"
#include "Core/ParticleFiles/Aggregation.h"

namespace sluice {

// It works in rounds of one file for each aggregator, so a rank holds one file at a time.
class ParticleExchange {
 public:
  // Collective. Exchanges the counts. The arguments must outlive it.
  ParticleExchange(Job& job, LocalParticles& mine, const Aggregation& plan);

  // There is a file for each leaf that has particles. The count is the same on all ranks.
  [[nodiscard]] uint32_t FileCount() const {
    return plan_.partition.LeafCount() - static_cast<uint32_t>(empty_leaves_.size());
  }
  [[nodiscard]] size_t RoundCount() const { return rounds_.size(); }

  struct Received {
    uint32_t file = 0;
    ParticleBlock particles;  // Valid until the next round; none if this rank has no file in it.
  };
  // Collective.
  Received Run(size_t round);

 private:
  // Room for particles, array by array.
  class Buffer {
   public:
    void Resize(const ParticleArrays& arrays, int64_t particles);
    [[nodiscard]] std::vector<std::byte*> At(int64_t particle) const;
    void List(int peer, int64_t first, int64_t count, std::vector<Parcel>& parcels) const;

   private:
    const ParticleArrays* arrays_ = nullptr;
    MappedMemory memory_{0};
    std::vector<std::byte*> starts_;
  };
  struct Round {
    std::vector<uint32_t> sent;  // Leaves.
    std::optional<uint32_t> received;
  };

  void ExchangeCounts();
  void ScheduleRounds();
  Received Expect(uint32_t leaf, std::vector<Parcel>& receives);
  void PackForOthers(const std::vector<uint32_t>& leaves, std::vector<Parcel>& sends);

  Job& job_;
  LocalParticles& mine_;
  const Aggregation& plan_;
  std::map<uint32_t, int64_t> outgoing_;                 // By leaf.
  std::map<uint32_t, std::map<int, int64_t>> incoming_;  // By leaf and sender.
  std::vector<uint32_t> empty_leaves_;                   // Ascending.
  std::vector<Round> rounds_;
  Buffer sending_;
  Buffer receiving_;
};

}  // namespace sluice
