// Brings pages into a fixed amount of memory on demand, without making its caller wait.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "Core/Base/Thread.h"
#include "Core/Paging/Pace.h"
#include "Core/Paging/PageSet.h"
#include "Core/Paging/PageSource.h"
#include "Core/Paging/PageTransform.h"
#include "Core/Paging/PrefetchQueue.h"

namespace sluice {

class Pager;

// Keeps a list of pages in memory for as long as it lives, which is no longer than the pager.
class PinnedPages {
 public:
  PinnedPages() = default;
  PinnedPages(PinnedPages&& other) noexcept
      : pager_(std::exchange(other.pager_, nullptr)), pages_(other.pages_) {}
  PinnedPages& operator=(PinnedPages&& other) noexcept {
    std::swap(pager_, other.pager_);
    std::swap(pages_, other.pages_);
    return *this;
  }
  ~PinnedPages();

  explicit operator bool() const { return pager_ != nullptr; }
  [[nodiscard]] bool Loaded() const {
    return std::ranges::all_of(pages_, [](auto* page) { return !page || page->loaded; });
  }
  // Valid once the pages are Loaded. Null for an empty slot.
  [[nodiscard]] const std::byte* Frame(int index) const {
    return pages_[index] != nullptr ? pages_[index]->frame : nullptr;
  }
  // For a slot that is not empty.
  [[nodiscard]] ByteView View(int index) const;
  [[nodiscard]] Frames AllFrames() const {
    Frames frames{};
    for (int slot = 0; slot < kSlots; ++slot) frames[slot] = Frame(slot);
    return frames;
  }

 private:
  friend class Pager;
  Pager* pager_ = nullptr;
  std::array<CachedPage*, kSlots> pages_{};
};

struct PageBudget {
  int64_t total_bytes = 0;  // As the user set it, for messages.
  int64_t page_bytes = 0;   // The part of that for one pager's pages and their records.
};

struct PrefetchCounts {
  int64_t pages = 0;
  int64_t used = 0;
};

// Reads that nobody wants any more get this long to end by themselves.
inline constexpr double kSecondsBeforeInterrupting = 0.1;

// Thread-safe, for one job at a time. Pages stay cached from one job to the next.
class Pager {
 public:
  Pager(std::shared_ptr<PageSource> source, const PageBudget& budget);
  Pager(std::shared_ptr<PageSource> source, int64_t budget_bytes)
      : Pager(std::move(source), {budget_bytes, budget_bytes}) {}
  Pager(const Pager&) = delete;
  Pager& operator=(const Pager&) = delete;
  ~Pager();

  [[nodiscard]] PageSource& source() const { return *source_; }
  [[nodiscard]] bool IsSlow() const { return gauge_.IsSlow(); }
  // It includes the pages that are still being read.
  [[nodiscard]] int64_t pages_read() const { return pages_read_; }
  [[nodiscard]] int64_t evictions() const { return cache_.evictions(); }

  // Returns the transform to use in place of `transform`: the first that the pager was given with
  // the same signature. It lives as long as the pager.
  const PageTransform* Adopt(std::unique_ptr<const PageTransform> transform);

  // The number of PageRefs whose pages fit in memory at once. Throws Error, naming MemoryBudget, if
  // not even those of one fit.
  [[nodiscard]] int64_t Capacity(const PageSet& page_set) const;
  [[nodiscard]] int64_t Capacity(const PageList& pages) const;

  // Whether the source has such a page. It is false too if the source cannot tell.
  [[nodiscard]] bool Exists(const PageId& id) const;

  // Empty unless every page is in memory and loaded.
  [[nodiscard]] PinnedPages TryPin(const PageList& pages);
  // Pins the pages and queues the absent ones for StartReads. Empty if pins leave no room.
  // Concurrent requests for a page share one read.
  [[nodiscard]] PinnedPages Request(const PageList& pages);
  // Separate from Request, so that neighbours asked for together are read together.
  void StartReads();
  // Releases many pins while taking the lock only once.
  void Unpin(std::vector<PinnedPages>& pins);

  // Adds a page without reading it. Returns false if it is there already or pins leave no room.
  // `page` must be what the source would deliver.
  bool Put(const Key& key, ByteView page);

  // Reads pages that may be wanted, while the source has nothing more urgent to do. A failure to
  // read one ends prefetching for this job, and is not reported.
  void Prefetch(std::vector<PrefetchRequest> requests);
  // Says how many particles are being prefetched for. The more there are, the longer a prefetched
  // page may go unused before it counts as wasted.
  void ExpectPrefetchesFor(int64_t particles);
  // Since the last call.
  PrefetchCounts TakePrefetchCounts();

  // Counts finished reads and calls of Notify. Throws if a read has failed.
  [[nodiscard]] int64_t Events();
  void WaitForEvent(int64_t seen, std::chrono::microseconds limit);
  void Notify();

  // Ends a job's use of the pager: drops queued reads, waits for those under way while calling
  // `serve`, and forgets any failure. Reads that take long are interrupted. The reading threads
  // end.
  void Settle(const std::function<void()>& serve);

  // Empties the cache, for a source whose pages have changed. Nothing may be pinned.
  void Forget();
  // Says that particles have left the time step, so its pages should be evicted first.
  void Demote(uint32_t step);
  // The most memory in use since the last call.
  int64_t TakePeakBytes();

 private:
  friend class PinnedPages;

  using Queue = std::deque<CachedPage*>;  // Each holds a pin until it has been read.

  [[nodiscard]] int64_t FrameBytes(const PageId& id) const;
  static void Fill(CachedPage& page, std::span<const ByteView> from);
  // Returns how many of the source's pages were read.
  int64_t ReadFrames(const std::vector<CachedPage*>& batch, bool is_ahead);
  void PinForUse(CachedPage& page);
  void Release(PinnedPages& pins);
  [[nodiscard]] bool HasWork() const;
  [[nodiscard]] bool MayPrefetch() const;
  void StartPrefetches();
  void RunReader();
  void EndReaders();
  std::vector<CachedPage*> TakeBatch(Queue& queue) const;
  std::exception_ptr Load(const std::vector<CachedPage*>& batch, bool is_ahead, Pace& pace);

  std::shared_ptr<PageSource> source_;
  PageBudget budget_;

  std::mutex mutex_;
  std::map<std::string, std::unique_ptr<const PageTransform>> transforms_;
  PageCache cache_;
  Queue queue_;
  PaceGauge gauge_;
  int64_t pages_being_read_ = 0;
  std::atomic<int64_t> pages_read_ = 0;

  PrefetchQueue prefetch_queue_;
  Queue granted_;
  int64_t prefetching_particles_ = 1;
  int64_t prefetched_pages_that_fit_ = 0;
  bool prefetch_failed_ = false;
  uint32_t job_ = 1;
  PrefetchCounts prefetched_;

  std::condition_variable queued_;
  std::condition_variable happened_;
  std::vector<Thread> readers_;
  int busy_readers_ = 0;
  bool closing_ = false;
  std::exception_ptr failure_;
  std::atomic<bool> failed_ = false;
  std::atomic<int64_t> events_ = 0;
};

}  // namespace sluice
