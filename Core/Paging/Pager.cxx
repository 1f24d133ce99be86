#include "Core/Paging/Pager.h"

#include <cmath>

namespace sluice {

PinnedPages::~PinnedPages() {
  if (pager_ == nullptr) return;
  const std::lock_guard lock(pager_->mutex_);
  pager_->Release(*this);
}

ByteView PinnedPages::View(int index) const {
  return {Frame(index), static_cast<size_t>(pager_->FrameBytes(pages_[index]->id))};
}

Pager::Pager(std::shared_ptr<PageSource> source, const PageBudget& budget)
    : source_(std::move(source)),
      // Whatever the budget, pages leave half of the memory to particles and to ParaView.
      budget_{budget.total_bytes, std::min(budget.page_bytes, MemoryLimitBytes() / 2)},
      cache_(budget_.page_bytes),
      gauge_(source_->IsRemote()) {}

Pager::~Pager() { EndReaders(); }

int64_t Pager::Capacity(const PageSet& page_set) const {
  if (page_set.largest) return Capacity(page_set.PagesAt(*page_set.largest));
  const Catalog& catalog = source_->catalog();
  int64_t least = budget_.page_bytes;
  for (uint32_t zone = 0; zone < catalog.ZoneCount(); ++zone) {
    if (!catalog.arrays[page_set.values.number].IsIn(zone)) continue;
    least = std::min(least, Capacity(page_set.PagesAt({zone})));
    if (page_set.points) least = std::min(least, Capacity(page_set.PagesAt({zone, 1})));
  }
  return least;
}

int64_t Pager::Capacity(const PageList& pages) const {
  int64_t needed = 0;
  const ArrayInfo* array = nullptr;
  pages.ForEach([&](int, const PageId& id) {
    needed += PageCache::Charge(FrameBytes(id));
    if (array == nullptr) array = &source_->catalog().Array(id.key.array);
  });
  if (array == nullptr) return budget_.page_bytes;
  if (needed <= budget_.page_bytes) return budget_.page_bytes / needed;
  // Scaling the budget in proportion is enough, since pages get no smaller a share of a larger one.
  const double total = static_cast<double>(budget_.total_bytes) / kMiB;
  const double share = static_cast<double>(std::max<int64_t>(budget_.page_bytes, 1));
  const double enough = std::ceil(static_cast<double>(needed) * total / share * 100) / 100;
  throw Error("MemoryBudget of ", std::round(total * 1e5) / 1e5,
              " MiB is too small for one step through the ", Describe(*array),
              ". Raise it to at least ", enough, " MiB.");
}

PinnedPages Pager::TryPin(const PageList& pages) {
  PinnedPages pins;
  bool are_loaded = true;
  const std::lock_guard lock(mutex_);
  pages.ForEach([&](int slot, const PageId& id) {
    if (!are_loaded) return;
    pins.pages_[slot] = cache_.Find(id);
    are_loaded = pins.pages_[slot] != nullptr && pins.pages_[slot]->loaded;
  });
  if (!are_loaded) return {};
  pages.ForEach([&](int slot, const PageId&) { PinForUse(*pins.pages_[slot]); });
  pins.pager_ = this;
  return pins;
}

PinnedPages Pager::Request(const PageList& pages) {
  PinnedPages pins;
  PageList absent;
  const std::lock_guard lock(mutex_);
  // Pages that are present are pinned first, so that making room cannot evict them.
  pages.ForEach([&](int slot, const PageId& id) {
    pins.pages_[slot] = cache_.Find(id);
    pins.pages_[slot] != nullptr ? PinForUse(*pins.pages_[slot]) : absent.Set(slot, id);
  });
  bool has_room = true;
  PageList fresh;
  const auto add = [&](int slot, const PageId& id) {
    if (!has_room) return;
    // A short series that repeats can have one page in two slots.
    if (CachedPage* added = cache_.Find(id)) return cache_.Pin(*(pins.pages_[slot] = added));
    pins.pages_[slot] = cache_.Add(id, FrameBytes(id));
    fresh.Set(slot, id);
    has_room = pins.pages_[slot] != nullptr;
  };
  try {
    absent.ForEach(add);
  } catch (...) {
    Release(pins);  // A page that stayed would never be read.
    throw;
  }
  if (!has_room) {
    // One of our own pins may be splitting the free space, so it must not stay for a retry.
    Release(pins);
    cache_.EvictIfNothingIsPinned();
    return {};
  }
  fresh.ForEach([&](int slot, const PageId&) {
    cache_.Pin(*pins.pages_[slot]);
    queue_.push_back(pins.pages_[slot]);
  });
  pins.pager_ = this;
  return pins;
}

bool Pager::Put(const Key& key, ByteView page) {
  const PageId id{key};
  if (std::ssize(page) != FrameBytes(id)) {
    throw Error("A page of ", page.size(), " bytes is not the size of its place.");
  }
  const std::lock_guard lock(mutex_);
  CachedPage* added = cache_.Find(id) == nullptr ? cache_.Add(id, std::ssize(page)) : nullptr;
  if (added == nullptr) return false;
  Fill(*added, {&page, 1});
  cache_.Unpin(*added);
  return true;
}

void Pager::Prefetch(std::vector<PrefetchRequest> requests) {
  // A later time step may have another mesh.
  std::erase_if(requests, [&](const PrefetchRequest& request) { return !Exists(request.page); });
  if (requests.empty()) return;
  const int64_t fit = budget_.page_bytes / PageCache::Charge(FrameBytes(requests[0].page));
  {
    const std::lock_guard lock(mutex_);
    if (prefetch_failed_) return;
    prefetched_pages_that_fit_ = fit;
    for (const PrefetchRequest& request : requests) {
      if (cache_.Find(request.page) == nullptr) prefetch_queue_.Add(request);
    }
  }
  StartReads();
}

void Pager::ExpectPrefetchesFor(int64_t particles) {
  const std::lock_guard lock(mutex_);
  prefetching_particles_ = particles;
}

PrefetchCounts Pager::TakePrefetchCounts() {
  const std::lock_guard lock(mutex_);
  return std::exchange(prefetched_, {});
}

void Pager::Unpin(std::vector<PinnedPages>& pins) {
  {
    const std::lock_guard lock(mutex_);
    for (PinnedPages& pin : pins) Release(pin);
  }
  pins.clear();
}

int64_t Pager::Events() {
  const int64_t events = events_;
  if (!failed_) return events;
  const std::lock_guard lock(mutex_);
  std::rethrow_exception(failure_);
}

void Pager::WaitForEvent(int64_t seen, std::chrono::microseconds limit) {
  std::unique_lock lock(mutex_);
  happened_.wait_for(lock, limit, [&] { return events_ != seen; });
}

void Pager::Notify() {
  {
    const std::lock_guard lock(mutex_);
    ++events_;
  }
  happened_.notify_all();
}

void Pager::Settle(const std::function<void()>& serve) {
  std::unique_lock lock(mutex_);
  prefetch_queue_ = {};
  for (const Stopwatch waited;;) {
    for (Queue* queue : {&queue_, &granted_}) {
      for (CachedPage* page : std::exchange(*queue, {})) cache_.Unpin(*page);
    }
    if (busy_readers_ == 0) break;
    happened_.wait_for(lock, std::chrono::microseconds(100));
    lock.unlock();
    serve();
    if (waited.Seconds() > kSecondsBeforeInterrupting) source_->Interrupt();
    lock.lock();
  }
  ++job_;
  prefetch_failed_ = false;
  failure_ = nullptr;
  failed_ = false;
  lock.unlock();
  EndReaders();
}

void Pager::Forget() {
  const std::lock_guard lock(mutex_);
  cache_.EvictIfNothingIsPinned();
}

void Pager::Demote(uint32_t step) {
  const std::lock_guard lock(mutex_);
  cache_.Demote(step);
  prefetch_queue_.Passed(step);
}

int64_t Pager::TakePeakBytes() {
  const std::lock_guard lock(mutex_);
  return cache_.TakePeak() + source_->TakePeakBytes();
}

void Pager::PinForUse(CachedPage& page) {
  cache_.Pin(page);
  if (std::exchange(page.prefetched_in, 0) != job_) return;
  ++prefetched_.used;
  prefetch_queue_.Used(page.id.key);
}

void Pager::Release(PinnedPages& pins) {
  for (CachedPage*& page : pins.pages_) {
    if (page != nullptr) cache_.Unpin(*std::exchange(page, nullptr));
  }
  pins.pager_ = nullptr;
}

}  // namespace sluice
