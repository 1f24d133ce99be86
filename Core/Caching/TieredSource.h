// A paged field behind its cache tiers.
#pragma once

#include "Core/Caching/TierChain.h"
#include "Core/Paging/PagedField.h"

namespace sluice {

// Pages are kept decoded, under the version of their time step. So any kind of source can be
// cached, and none gets the pages of another source or of its own earlier contents.
class TieredSource final : public SourceLayer {
 public:
  TieredSource(const std::shared_ptr<PagedField>& origin, const TierOptions& options);

  [[nodiscard]] TierChain& tiers() const { return *tiers_; }

  [[nodiscard]] SourceCounts counts() const override;
  void Read(std::span<const Key> keys, const Deliver& deliver) override;
  // See TierChain::Stage.
  int64_t Stage(GuardedTier& tier, std::span<const Key> keys, uint64_t since);

 private:
  [[nodiscard]] std::vector<BlobId> IdsOf(std::span<const Key> keys) const;
  [[nodiscard]] TierChain::Fetch FetchOf(std::span<const Key> keys);
  void ReadOrigin(std::span<const Key> keys, const Deliver& deliver);

  PagedField& origin_;
  std::shared_ptr<TierChain> tiers_;
  std::atomic<int64_t> origin_pages_ = 0;
  BusyClock origin_clock_;
};

}  // namespace sluice
