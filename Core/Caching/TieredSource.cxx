#include "Core/Caching/TieredSource.h"

namespace sluice {

TieredSource::TieredSource(const std::shared_ptr<PagedField>& origin, const TierOptions& options)
    : SourceLayer(origin), origin_(*origin), tiers_(std::make_shared<TierChain>(options)) {
  origin_.CacheIndexesIn(tiers_);
}

SourceCounts TieredSource::counts() const {
  SourceCounts counts = origin_.counts();
  counts.origin_pages = origin_pages_;
  counts.origin_seconds = origin_clock_.Seconds();
  counts.service_hits = tiers_->meter(TierChain::kService).hits;
  counts.ssd_hits = tiers_->meter(TierChain::kSsd).hits;
  counts.disk_hits = tiers_->meter(TierChain::kDisk).hits;
  for (const auto level : {TierChain::kService, TierChain::kSsd, TierChain::kDisk}) {
    counts.tier_writes += tiers_->meter(level).writes;
    counts.tier_read_seconds += tiers_->meter(level).reading.Seconds();
    counts.tier_write_seconds += tiers_->meter(level).writing.Seconds();
  }
  return counts;
}

void TieredSource::Read(std::span<const Key> keys, const Deliver& deliver) {
  if (tiers_->IsEmpty()) return ReadOrigin(keys, deliver);
  const auto check_and_deliver = [&](size_t at, ByteView page) {
    if (std::ssize(page) != layout().BytesOf(keys[at])) {
      throw Error("It holds a page of the wrong size.");
    }
    deliver(at, page);
  };
  tiers_->Read(IdsOf(keys), check_and_deliver, FetchOf(keys));
}

int64_t TieredSource::Stage(GuardedTier& tier, std::span<const Key> keys, uint64_t since) {
  return TierChain::Stage(tier, IdsOf(keys), since, FetchOf(keys));
}

std::vector<BlobId> TieredSource::IdsOf(std::span<const Key> keys) const {
  std::vector<BlobId> ids;
  for (const Key& key : keys) {
    ids.push_back(
        BlobId::Of({origin_.VersionOf(key.step), key.step, key.zone, key.array, key.page}));
  }
  return ids;
}

TierChain::Fetch TieredSource::FetchOf(std::span<const Key> keys) {
  return [this, keys](std::span<const size_t> positions, const Deliver& deliver) {
    std::vector<Key> wanted;
    for (const size_t at : positions) wanted.push_back(keys[at]);
    ReadOrigin(wanted, [&](size_t at, ByteView page) { deliver(positions[at], page); });
  };
}

void TieredSource::ReadOrigin(std::span<const Key> keys, const Deliver& deliver) {
  const BusyClock::Span busy(origin_clock_);
  origin_.Read(keys, deliver);
  origin_pages_ += std::ssize(keys);
}

}  // namespace sluice
