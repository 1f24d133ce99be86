// The pager's reading threads, and what they read next.
#include "Core/Paging/Pager.h"

namespace sluice {
namespace {

constexpr size_t kMaxBatchPages = 64;
constexpr int64_t kMaxBatchBytes = kMiB;

// A slow source gets a thread for each small batch, so that the waits for pages and indexes overlap
// even where the file system ignores WillRead.
constexpr int kSlowReaders = 80;
constexpr size_t kPagesSearchedForNeighbours = 256;

// Prefetching fills the source up to this many pages in flight, and no further.
constexpr int64_t kWindowPages = 64;

bool AreNeighbours(const PageLayout& layout, const Key& a, const Key& b) {
  return a.step == b.step && a.zone == b.zone && a.array == b.array &&
         layout.AreNeighbours(a.page, b.page);
}

}  // namespace

void Pager::StartReads() {
  std::unique_lock lock(mutex_);
  if (closing_ || !HasWork()) return;
  const int useful = IsSlow() ? kSlowReaders : source_->UsefulReaders();
  if (busy_readers_ >= useful) return;
  if (busy_readers_ == std::ssize(readers_)) readers_.emplace_back([this] { RunReader(); });
  lock.unlock();
  queued_.notify_one();
}

// An idle thread would keep its stack and one of the allocator's arenas from other pagers.
void Pager::EndReaders() {
  std::unique_lock lock(mutex_);
  closing_ = true;
  std::vector<Thread> ending = std::exchange(readers_, {});
  lock.unlock();
  queued_.notify_all();
  ending.clear();
  lock.lock();
  closing_ = false;
}

bool Pager::HasWork() const { return !queue_.empty() || !granted_.empty() || MayPrefetch(); }

bool Pager::MayPrefetch() const {
  const int64_t window = std::min(kWindowPages, prefetched_pages_that_fit_ / 8);
  return !prefetch_queue_.Empty() && queue_.empty() &&
         pages_being_read_ + std::ssize(granted_) < window;
}

void Pager::StartPrefetches() {
  // Prefetched pages that are still unused must not crowd out the pages in use.
  const int64_t patience =
      std::min(64 + 32 * prefetching_particles_, prefetched_pages_that_fit_ / 4);
  while (MayPrefetch()) {
    const PrefetchRequest request = prefetch_queue_.Take();
    if (cache_.Find(request.page) != nullptr) continue;
    CachedPage* page = cache_.Add(request.page, FrameBytes(request.page));
    if (page == nullptr) return prefetch_queue_.DropRequests();
    page->prefetched_in = job_;
    ++prefetched_.pages;
    prefetch_queue_.Started(request, patience);
    granted_.push_back(page);
  }
}

void Pager::RunReader() {
  std::unique_lock lock(mutex_);
  for (;;) {
    queued_.wait(lock, [&] { return closing_ || HasWork(); });
    if (closing_) return;
    try {
      StartPrefetches();
    } catch (const std::exception&) {
      // If a particle needs one of those pages, its own request meets the failure.
      prefetch_queue_.DropRequests();
    }
    const bool is_ahead = queue_.empty();
    const std::vector<CachedPage*> batch = TakeBatch(is_ahead ? granted_ : queue_);
    if (batch.empty()) continue;
    ++busy_readers_;
    pages_being_read_ += std::ssize(batch);
    lock.unlock();
    Pace pace = Pace::kInstant;
    const std::exception_ptr failure = Load(batch, is_ahead, pace);
    lock.lock();

    gauge_.Note(pace);
    for (CachedPage* page : batch) {
      const bool is_wanted_after_all = is_ahead && !page->loaded && page->pins > 1;
      is_wanted_after_all ? queue_.push_back(page) : cache_.Unpin(*page);
    }
    if (failure && is_ahead) {
      prefetch_failed_ = true;
      prefetch_queue_.DropRequests();
    } else if (failure && !failure_) {
      failure_ = failure;
      failed_ = true;
    }
    pages_being_read_ -= std::ssize(batch);
    --busy_readers_;
    ++events_;
    happened_.notify_all();
  }
}

std::vector<CachedPage*> Pager::TakeBatch(Queue& queue) const {
  const bool only_neighbours = IsSlow();
  std::vector<CachedPage*> batch;
  int64_t bytes = 0;
  auto kept = queue.begin();
  auto next = queue.begin();
  for (size_t searched = 0; next != queue.end() && searched < kPagesSearchedForNeighbours &&
                            batch.size() < kMaxBatchPages && bytes < kMaxBatchBytes;
       ++next, ++searched) {
    if (only_neighbours && !batch.empty() &&
        !AreNeighbours(source_->layout(), batch[0]->id.key, (*next)->id.key)) {
      *kept++ = *next;
    } else {
      batch.push_back(*next);
      bytes += (*next)->bytes;
    }
  }
  queue.erase(kept, next);
  return batch;
}

std::exception_ptr Pager::Load(const std::vector<CachedPage*>& batch, bool is_ahead, Pace& pace) {
  try {
    StartReads();  // Another reader takes what is left.
    const ReadTimer timer;
    pace = timer.Judge(ReadFrames(batch, is_ahead));
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace sluice
