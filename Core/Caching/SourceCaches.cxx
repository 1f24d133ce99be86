#include "Core/Caching/SourceCaches.h"

#include "Core/Caching/HintFile.h"
#include "Core/Caching/Staging.h"

namespace sluice {
namespace {

// An index takes 16 bytes a page, so this covers several times the pages that fit.
int64_t IndexShare(const CacheOptions& options) {
  const int64_t budget = options.budget_bytes;
  return std::max(std::min(budget / (options.peer_cache ? 20 : 10), 4 * kMiB), budget / 128);
}

int64_t HintShare(const CacheOptions& options) {
  if (options.prefetch_depth == 0) return 0;
  return std::min<int64_t>(options.budget_bytes / (options.peer_cache ? 80 : 40),
                           2 * kMaxSavedHints * sizeof(Hint));
}

// For the buffers of reads and the threads' tables. The smallest budgets cannot spare it.
int64_t WorkingShare(const CacheOptions& options) {
  return std::clamp<int64_t>(options.budget_bytes / 8 - 2 * kMiB, 0, 4 * kMiB);
}

// Collective. All ranks' changes on rank 0, in shares that one file can hold.
HintChanges GatherChanges(Communicator& ranks, HintChanges mine) {
  mine.added.resize(std::min(mine.added.size(), kMaxSavedHints / ranks.size() + 1));
  Bytes bytes;
  AppendSequence(bytes, mine.reset);
  AppendSequence(bytes, mine.added);
  HintChanges all;
  for (const Bytes& theirs : Gather(ranks, std::move(bytes))) {
    if (theirs.empty()) continue;
    ByteReader reader(theirs);
    std::ranges::copy(reader.Vector<uint64_t>(), std::back_inserter(all.reset));
    std::ranges::copy(reader.Vector<Hint>(), std::back_inserter(all.added));
  }
  return all;
}

}  // namespace

SourceCaches::SourceCaches(std::shared_ptr<PagedField> origin, CacheOptions options)
    : origin_(std::move(origin)),
      options_(std::move(options)),
      index_bytes_(origin_->ReserveMemory(IndexShare(options_), options_.budget_bytes)),
      family_(std::make_shared<Family>(Family{origin_, {this}})),
      tiered_(std::make_shared<TieredSource>(origin_, options_.tiers)),
      pages_(tiered_) {}

SourceCaches::SourceCaches(std::shared_ptr<PagedField> derived,
                           const std::shared_ptr<SourceCaches>& input)
    : origin_(std::move(derived)),
      options_(input->options_),
      index_bytes_(input->index_bytes_ +
                   origin_->ReserveMemory(0, options_.budget_bytes - input->index_bytes_)),
      family_(input->family_),
      tiered_(input->tiered_),
      pages_(origin_) {
  family_->members.insert(this);
}

void SourceCaches::BuildMemory(const Communicator& ranks) {
  for (SourceCaches* other : family_->members) {
    if (other == this || other->is_traced_) continue;
    other->hints_.reset();
    other->pager_.reset();
    other->peers_.reset();
  }
  if (pager_) return;
  const int64_t budget = options_.budget_bytes;
  int64_t for_pages = budget - index_bytes_ - HintShare(options_) - WorkingShare(options_);
  std::shared_ptr<PageSource> source = pages_;
  if (options_.peer_cache && ranks.size() > 1) {
    // An owner gives most of its memory to the pool, and keeps little for its own copies of pages.
    const int owners = options_.store_ranks > 0 ? options_.store_ranks : ranks.size();
    const int64_t owned = ranks.rank() >= ranks.size() - owners ? for_pages / 8 * 7 : 0;
    source = peers_ = std::make_shared<PeerCache>(pages_, ranks, owners, PageBudget{budget, owned});
    for_pages -= owned;
  }
  pager_ = std::make_unique<Pager>(source, PageBudget{budget, for_pages});
  if (options_.prefetch_depth == 0) return;
  hints_ = std::make_unique<HintedPages>(
      *pager_, [this](uint32_t step) { return origin_->VersionOf(step); },
      HintPaths(origin_->HintFolder(), origin_->name()), HintShare(options_));
}

void SourceCaches::WarnOnce(Job& job, const std::string& message, bool& shown) {
  const Bytes first = FirstOverRanks(job.ranks(), AsBytes(shown ? "" : message));
  if (!first.empty() && !std::exchange(shown, true)) job.Warn(std::string(AsText(first)));
}

SourceCaches::TierLease::TierLease(SourceCaches& caches) : caches_(caches) {
  if (caches_.family_->tier_leases == 0) caches_.tiered_->tiers().Open();
  ++caches_.family_->tier_leases;
}

SourceCaches::TierLease::~TierLease() {
  if (--caches_.family_->tier_leases > 0) return;
  caches_.tiered_->tiers().Close();
  caches_.origin_->CloseFiles();
}

void SourceCaches::TierLease::Finish(Job& job) {
  TierChain& tiers = caches_.tiered_->tiers();
  if (tiers.IsEmpty()) return;
  tiers.Flush();
  for (const auto level : {TierChain::kService, TierChain::kSsd, TierChain::kDisk}) {
    WarnOnce(job, tiers.Trouble(level), caches_.family_->has_warned_of_tier[level]);
  }
}

SourceCaches::TraceLease::TraceLease(SourceCaches& caches, Job& job) : caches_(caches), job_(job) {
  job.Together([&] {
    caches_.BuildMemory(job.ranks());
    tiers_.emplace(caches_);
  });
  if (caches_.peers_) caches_.peers_->Connect(job.ranks());
  is_connected_ = caches_.is_traced_ = true;
}

int SourceCaches::TraceLease::store_ranks() const {
  return caches_.peers_ ? caches_.options_.store_ranks : 0;
}

void SourceCaches::TraceLease::Serve() const {
  if (caches_.peers_) caches_.peers_->Serve();
}

void SourceCaches::TraceLease::Stage() {
  if (!caches_.options_.stage_all) return;
  // Staged pages are assumed to be still in the tier until a page has had to come from the origin.
  const auto origin_pages = [&] { return caches_.tiered_->counts().origin_pages; };
  if (!AnyRank(job_.ranks(), caches_.origin_pages_when_staged_ != origin_pages())) return;
  WarnOnce(job_, StageAll(job_, *caches_.family_->origin, *caches_.tiered_),
           caches_.has_warned_of_staging_);
  caches_.origin_pages_when_staged_ = origin_pages();
}

void SourceCaches::TraceLease::Finish() {
  Disconnect();
  if (tiers_) tiers_->Finish(job_);
  if (hints() == nullptr) return;
  const HintChanges changes = GatherChanges(job_.ranks(), hints()->Commit());
  job_.Together([&] { hints()->Save(changes); });
}

void SourceCaches::TraceLease::Disconnect() {
  if (!std::exchange(is_connected_, false)) return;
  pager().Settle([&] { Serve(); });
  if (caches_.peers_) caches_.peers_->Disconnect();
  caches_.is_traced_ = false;
}

}  // namespace sluice
