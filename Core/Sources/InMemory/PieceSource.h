// Pages cut from in-memory data sets in the ranks' memory.
#pragma once

#include <atomic>

#include "Core/Paging/PageSource.h"
#include "Core/Sources/BoxLayout.h"
#include "Core/Sources/InMemory/BoxExchange.h"

namespace sluice {

// It can read only the time steps that its BoxExchange holds.
class PieceSource : public InBoxes<PageSource> {
 public:
  PieceSource(Communicator& ranks, Catalog catalog)
      : catalog_(std::move(catalog)),
        exchange_(ranks, catalog_),
        readers_(ranks.size() == 1 ? 2 : 8) {}

  [[nodiscard]] BoxExchange& exchange() { return exchange_; }

  [[nodiscard]] const Catalog& catalog() const override { return catalog_; }
  [[nodiscard]] SourceCounts counts() const override { return {.peer_hits = peer_hits_}; }
  [[nodiscard]] int UsefulReaders() const override { return readers_; }
  void Read(std::span<const Key> keys, const Deliver& deliver) override;

 private:
  Catalog catalog_;
  BoxExchange exchange_;
  int readers_;
  std::atomic<int64_t> peer_hits_ = 0;
};

}  // namespace sluice
