#include "Core/Caching/TierChain.h"

#include <algorithm>
#include <numeric>

#include "Core/Base/Environment.h"
#include "Core/Base/FileSystem.h"
#include "Core/Caching/LocalTier.h"

namespace sluice {
namespace {

constexpr std::array<std::string_view, TierChain::kLevels> kProperties{
    "CacheService", "SSDCacheDirectory", "DiskCacheDirectory"};

std::vector<BlobId> IdsAt(std::span<const BlobId> ids, std::span<const size_t> positions) {
  std::vector<BlobId> chosen;
  for (const size_t at : positions) chosen.push_back(ids[at]);
  return chosen;
}

Blob Copy(const BlobId& id, ByteView bytes) {
  return {id, std::make_shared<Bytes>(bytes.begin(), bytes.end())};
}

// `claimant` may be null.
void FetchClaimed(GuardedTier* claimant, std::span<const BlobId> ids,
                  std::span<const size_t> positions, const TierChain::Fetch& fetch,
                  const TierChain::Deliver& deliver) {
  try {
    if (!positions.empty()) fetch(positions, deliver);
  } catch (...) {
    if (claimant != nullptr) claimant->Abandon(IdsAt(ids, positions));
    throw;
  }
}

}  // namespace

// One call of Read.
class TierChain::Reading {
 public:
  Reading(std::span<const Opened> tiers, std::span<const BlobId> ids, const Deliver& deliver,
          bool counts_hits)
      : tiers_(tiers),
        ids_(ids),
        deliver_(deliver),
        counts_hits_(counts_hits),
        missing_(ids.size()),
        done_(ids.size()) {
    std::iota(missing_.begin(), missing_.end(), 0);
  }

  void Run(const Fetch& fetch) {
    for (size_t tier = 0; tier < tiers_.size(); ++tier) LookIn(tier);
    const auto local = std::ranges::find_if(tiers_, [](const Opened& opened) {
      return opened.level != kService && opened.tier->writable();
    });
    const Stopwatch waited;
    for (int pause = 250; !missing_.empty(); pause = std::min(2 * pause, 2000)) {
      const bool claims = local != tiers_.end() && waited.Seconds() < kClaimSeconds;
      GuardedTier* claimant = claims ? local->tier.get() : nullptr;
      const std::vector<size_t> mine = claims ? Claim(*claimant) : missing_;
      FetchClaimed(claimant, ids_, mine, fetch,
                   [&](size_t at, ByteView bytes) { Take(at, bytes, tiers_.size()); });
      if (!claims) return;
      if (mine.empty()) std::this_thread::sleep_for(std::chrono::microseconds(pause));
      LookIn(local - tiers_.begin());
    }
  }

 private:
  void ForgetDone() {
    std::erase_if(missing_, [&](size_t at) { return done_[at]; });
  }

  void LookIn(size_t level) {
    ForgetDone();
    if (missing_.empty()) return;
    GuardedTier& tier = *tiers_[level].tier;
    tier.Get(IdsAt(ids_, missing_), [&](size_t at, ByteView bytes, bool is_fading) {
      Take(missing_[at], bytes, level);
      if (counts_hits_) ++tier.meter().hits;
      if (is_fading) tier.Refresh(ids_[missing_[at]], bytes);
    });
    ForgetDone();
  }

  std::vector<size_t> Claim(GuardedTier& tier) const {
    std::vector<size_t> claimed = tier.Claim(IdsAt(ids_, missing_));
    for (size_t& at : claimed) at = missing_[at];
    return claimed;
  }

  // Delivers a blob that was found at `level`, and copies it to the tiers before that, which lacked
  // it.
  void Take(size_t at, ByteView bytes, size_t level) {
    deliver_(at, bytes);
    done_[at] = true;
    if (level == 0) return;
    const Blob blob = Copy(ids_[at], bytes);
    for (const Opened& opened : tiers_.first(level)) opened.tier->Put(blob);
  }

  std::span<const Opened> tiers_;
  std::span<const BlobId> ids_;
  const Deliver& deliver_;
  bool counts_hits_;
  std::vector<size_t> missing_;
  std::vector<bool> done_;
};

void TierChain::Open() {
  Close();
  if (const auto& address = options_.service) {
    OpenLevel(kService,
              [&](Tier::Complain say) { return OpenRedisTier(*address, std::move(say)); });
  }
  std::string taken;
  for (const Level level : {kSsd, kDisk}) {
    const LocalTierOptions& local = level == kSsd ? options_.ssd : options_.disk;
    if (local.directory.empty()) continue;
    OpenLevel(level, [&](Tier::Complain say) {
      const std::string folder = LocalFileSystem().Resolve(ExpandVariables(local.directory) + "/");
      if (folder == taken) throw Error("It is the same folder as ", kProperties[kSsd], ".");
      taken = folder;
      return OpenLocalTier(folder.substr(0, folder.find_last_not_of('/') + 1), local.limit_bytes,
                           std::move(say));
    });
  }
}

void TierChain::OpenLevel(Level level,
                          const std::function<std::unique_ptr<Tier>(Tier::Complain)>& open) {
  const Tier::Complain complain = [this, level](const std::string& sentence) {
    const std::lock_guard lock(mutex_);
    if (!troubles_[level].empty()) return;
    troubles_[level] = Text(kProperties[level], ": ", sentence,
                            " Pages are read from elsewhere instead, with the same results.");
  };
  open_.push_back({level, std::make_unique<GuardedTier>([&] { return open(complain); }, complain,
                                                        meters_[level])});
}

void TierChain::Flush() {
  for (const Opened& opened : open_) opened.tier->Flush();
}

std::string TierChain::Trouble(Level level) const {
  const std::lock_guard lock(mutex_);
  return troubles_[level];
}

void TierChain::Read(std::span<const BlobId> ids, const Deliver& deliver, const Fetch& fetch) {
  Reading(open_, ids, deliver, true).Run(fetch);
}

Bytes TierChain::GetOrLoad(const BlobId& id, const std::function<Bytes()>& load) {
  if (IsEmpty()) return load();
  Bytes blob;
  const Deliver keep = [&](size_t, ByteView bytes) { blob.assign(bytes.begin(), bytes.end()); };
  Reading(open_, {&id, 1}, keep, false).Run([&](auto, const Deliver& deliver) {
    deliver(0, load());
  });
  return blob;
}

GuardedTier* TierChain::Writable(Level level) const {
  const auto found = std::ranges::find(open_, level, &Opened::level);
  return found != open_.end() && found->tier->writable() ? found->tier.get() : nullptr;
}

int64_t TierChain::Stage(GuardedTier& tier, std::span<const BlobId> ids, uint64_t since,
                         const Fetch& fetch) {
  const std::vector<size_t> mine = tier.Claim(ids, since);
  if (!tier.writable()) return 0;
  FetchClaimed(&tier, ids, mine, fetch,
               [&](size_t at, ByteView bytes) { tier.Put(Copy(ids[at], bytes)); });
  return std::ssize(mine);
}

}  // namespace sluice
