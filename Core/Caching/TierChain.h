// The caches between memory and the origin: a service, an SSD and a local disk, asked in that order
// (Camp et al. 2011, section 4.1).
#pragma once

#include <array>
#include <optional>

#include "Core/Caching/GuardedTier.h"
#include "Core/Caching/RedisTier.h"

namespace sluice {

struct LocalTierOptions {
  std::string directory;  // Empty is off. Its variables are expanded when it is opened.
  int64_t limit_bytes = 0;

  bool operator==(const LocalTierOptions&) const = default;
};

struct TierOptions {
  std::optional<RedisAddress> service;
  LocalTierOptions ssd;
  LocalTierOptions disk;

  bool operator==(const TierOptions&) const = default;
};

// A blob is written to every tier that lacked it as soon as it is read, not when it leaves memory
// as in the paper, so that the next run finds all of them. Thread-safe, but for Open and Close;
// between Close and Open it caches nothing.
class TierChain final : public BlobCache {
 public:
  enum Level { kService, kSsd, kDisk, kLevels };

  using Deliver = std::function<void(size_t position, ByteView bytes)>;
  // Delivers the blobs at these positions from the origin.
  using Fetch = std::function<void(std::span<const size_t> positions, const Deliver&)>;

  explicit TierChain(TierOptions options) : options_(std::move(options)) {}

  [[nodiscard]] const TierOptions& options() const { return options_; }
  [[nodiscard]] const GuardedTier::Meter& meter(Level level) const { return meters_[level]; }
  [[nodiscard]] bool IsEmpty() const { return open_.empty(); }

  // Gives tiers that failed another chance.
  void Open();
  void Close() { open_.clear(); }
  void Flush();

  // The first thing that has gone wrong with a tier, as a message; else empty.
  [[nodiscard]] std::string Trouble(Level level) const;

  // Delivers each blob once. `deliver` throws Error to refuse one. When several readers miss a blob
  // in one local tier at once, one fetches it and the others wait.
  void Read(std::span<const BlobId> ids, const Deliver& deliver, const Fetch& fetch);
  Bytes GetOrLoad(const BlobId& id, const std::function<Bytes()>& load) override;

  // Null unless that tier is open and can be written.
  [[nodiscard]] GuardedTier* Writable(Level level) const;
  // Fetches the blobs that it can claim in `tier`, puts them in that tier only, and returns how
  // many.
  static int64_t Stage(GuardedTier& tier, std::span<const BlobId> ids, uint64_t since,
                       const Fetch& fetch);

 private:
  class Reading;
  struct Opened {
    Level level;
    std::unique_ptr<GuardedTier> tier;
  };

  void OpenLevel(Level level, const std::function<std::unique_ptr<Tier>(Tier::Complain)>& open);

  TierOptions options_;
  std::array<GuardedTier::Meter, kLevels> meters_;
  mutable std::mutex mutex_;
  std::array<std::string, kLevels> troubles_;
  std::vector<Opened> open_;
};

}  // namespace sluice
