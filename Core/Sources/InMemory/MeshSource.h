// Pages of an unstructured mesh in the ranks' memory.
#pragma once

#include <atomic>

#include "Core/Parallel/Fetcher.h"
#include "Core/Sources/InMemory/HeldMesh.h"
#include "Core/Sources/MeshLayout.h"

namespace sluice {

// It can read only the time steps that it holds, which must be the same on all ranks. A page comes
// from the rank that has its cells, so every rank must keep calling Serve while any reads. Hold and
// KeepOnly must not overlap a read.
class MeshSource final : public PageSource {
 public:
  MeshSource(Communicator& ranks, Catalog catalog);
  MeshSource(const MeshSource&) = delete;
  MeshSource& operator=(const MeshSource&) = delete;

  // Returns whether the time step was held before with other pages, which a pager must then forget.
  bool Hold(uint32_t step, std::shared_ptr<const HeldMesh> mesh);
  [[nodiscard]] bool Holds(uint32_t step) const { return steps_.contains(step); }
  void KeepOnly(std::span<const uint32_t> steps);
  void Serve() { fetcher_.Serve(); }

  [[nodiscard]] const Catalog& catalog() const override { return catalog_; }
  [[nodiscard]] const PageLayout& layout() const override { return layout_; }
  [[nodiscard]] SourceCounts counts() const override { return {.peer_hits = peer_hits_}; }
  [[nodiscard]] int UsefulReaders() const override { return rank_count_ == 1 ? 2 : 8; }
  [[nodiscard]] std::shared_ptr<const StepFacts> FactsAt(uint32_t step) const override {
    return steps_.at(step).facts;
  }
  [[nodiscard]] std::shared_ptr<const MeshIndex> MeshAt(uint32_t step,
                                                        uint32_t zone) const override {
    return HolderOf(step, zone).surveys[zone].index;
  }
  void Read(std::span<const Key> keys, const Deliver& deliver) override;

 private:
  struct Step {
    std::shared_ptr<const HeldMesh> mesh;
    std::shared_ptr<const StepFacts> facts;
  };

  [[nodiscard]] const HeldMesh& HolderOf(uint32_t step, uint32_t zone) const;
  void AppendPage(const Key& key, Bytes& out) const;

  int rank_;
  int rank_count_;
  Catalog catalog_;
  MeshLayout layout_{*this};
  std::map<uint32_t, Step> steps_;
  std::map<uint32_t, uint64_t> cells_seen_;  // The checksum of each time step's, when last held.
  Fetcher fetcher_;
  std::atomic<int64_t> peer_hits_ = 0;
};

}  // namespace sluice
