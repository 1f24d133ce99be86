// Everything between a paged source's origin and its tracers. It outlives their executions.
//
//     origin -> disk -> SSD -> service -> the owning rank's memory -> this rank's memory
#pragma once

#include <set>

#include "Core/Caching/CacheOptions.h"
#include "Core/Caching/HintedPages.h"
#include "Core/Caching/PeerCache.h"
#include "Core/Caching/TieredSource.h"
#include "Core/Parallel/Job.h"

namespace sluice {

// For the pipeline's thread. It is used through the two kinds of lease, one at a time.
class SourceCaches {
 public:
  // Nothing is opened or set aside until it is used.
  SourceCaches(std::shared_ptr<PagedField> origin, CacheOptions options);
  // For a field that is computed from the pages() of `input`. It has that source's tiers, and takes
  // turns with it at the budget.
  SourceCaches(std::shared_ptr<PagedField> derived, const std::shared_ptr<SourceCaches>& input);
  SourceCaches(const SourceCaches&) = delete;
  SourceCaches& operator=(const SourceCaches&) = delete;
  ~SourceCaches() { family_->members.erase(this); }

  // The field's pages, through the tiers while a lease has them open.
  [[nodiscard]] const std::shared_ptr<PageSource>& pages() const { return pages_; }
  [[nodiscard]] const CacheOptions& options() const { return options_; }

  // Opens only the tiers, for reading without the pager.
  class TierLease {
   public:
    explicit TierLease(SourceCaches& caches);
    TierLease(const TierLease&) = delete;
    TierLease& operator=(const TierLease&) = delete;
    ~TierLease();

    [[nodiscard]] PageSource& source() const { return *caches_.pages_; }
    // Collective. Finishes the writes, and warns of each tier that has failed on any rank, once in
    // the life of the SourceCaches.
    void Finish(Job& job);

   private:
    SourceCaches& caches_;
  };

  // Opens all the caches, for one execution of a tracer. Making and destroying it are collective.
  class TraceLease {
   public:
    TraceLease(SourceCaches& caches, Job& job);
    TraceLease(const TraceLease&) = delete;
    TraceLease& operator=(const TraceLease&) = delete;
    ~TraceLease() { Disconnect(); }

    [[nodiscard]] Pager& pager() const { return *caches_.pager_; }
    // Null if nothing is to be prefetched.
    [[nodiscard]] HintedPages* hints() const { return caches_.hints_.get(); }
    // How many of the last ranks only serve pages.
    [[nodiscard]] int store_ranks() const;

    // Answers other ranks. All must keep calling it while any of them waits for a page.
    void Serve() const;
    // Collective. Copies the field into a local tier, if StageAll is on.
    void Stage();
    // Collective. Ends the reads, and saves the hints that this run has recorded.
    void Finish();

   private:
    void Disconnect();

    SourceCaches& caches_;
    Job& job_;
    std::optional<TierLease> tiers_;
    bool is_connected_ = false;
  };

 private:
  // A source and the fields that are derived from it.
  struct Family {
    std::shared_ptr<PagedField> origin;
    std::set<SourceCaches*> members{};
    int tier_leases = 0;
    std::array<bool, TierChain::kLevels> has_warned_of_tier{};
  };

  void BuildMemory(const Communicator& ranks);
  // Collective. Shows the lowest rank's message, unless `shown` says that one has been.
  static void WarnOnce(Job& job, const std::string& message, bool& shown);

  std::shared_ptr<PagedField> origin_;
  CacheOptions options_;
  int64_t index_bytes_;
  std::shared_ptr<Family> family_;
  std::shared_ptr<TieredSource> tiered_;
  std::shared_ptr<PageSource> pages_;
  bool is_traced_ = false;
  std::shared_ptr<PeerCache> peers_;
  std::unique_ptr<Pager> pager_;
  std::unique_ptr<HintedPages> hints_;
  bool has_warned_of_staging_ = false;
  std::optional<int64_t> origin_pages_when_staged_;
};

}  // namespace sluice
