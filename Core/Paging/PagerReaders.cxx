// The pager's reading threads, and what they read next.
#include "Core/Paging/Pager.h"

namespace sluice {
namespace {

constexpr size_t kMaxBatchPages = 64;
constexpr int64_t kMaxBatchBytes = kMiB;

// A slow source gets a thread for each small batch, so that its waits overlap, those for indexes
// too, even where the file system ignores what it is told will be read.
constexpr int kSlowReaders = 80;
constexpr size_t kPagesSearchedForNeighbours = 256;

// Prefetching fills the source up to this many pages in flight, and no further.
constexpr int64_t kWindowPages = 64;

bool AreNeighbours(const Key& a, const Key& b) {
  return a.step == b.step && a.zone == b.zone && a.array == b.array &&
         a.blocklet >> 9 == b.blocklet >> 9;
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

bool Pager::HasWork() const { return !queue_.empty() || !granted_.empty() || MayGrantWishes(); }

bool Pager::MayGrantWishes() const {
  const int64_t window = std::min(kWindowPages, wished_pages_that_fit_ / 8);
  return !wishes_.Empty() && queue_.empty() && pages_being_read_ + std::ssize(granted_) < window;
}

void Pager::GrantWishes() {
  // Pages that wait to be used must not crowd out those in use.
  const int64_t patience = std::min(64 + 32 * wishers_, wished_pages_that_fit_ / 4);
  while (MayGrantWishes()) {
    const Wish wish = wishes_.Take();
    if (cache_.Find(wish.page) != nullptr) continue;
    CachedPage* page = cache_.Add(wish.page, FrameBytes(wish.page));
    if (page == nullptr) return wishes_.DropWishes();
    page->prefetched_in = job_;
    ++prefetched_.pages;
    wishes_.Granted(wish, patience);
    granted_.push_back(page);
  }
}

void Pager::RunReader() {
  std::unique_lock lock(mutex_);
  for (;;) {
    queued_.wait(lock, [&] { return closing_ || HasWork(); });
    if (closing_) return;
    try {
      GrantWishes();
    } catch (const std::bad_alloc&) {
      wishes_.DropWishes();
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
      wishes_.DropWishes();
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
    if (only_neighbours && !batch.empty() && !AreNeighbours(batch[0]->id.key, (*next)->id.key)) {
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
