#include "Core/Paging/Pager.h"

#include <cmath>
#include <optional>

#include "Core/Paging/VelocityFrame.h"

namespace sluice {
namespace {

constexpr size_t kMaxBatchPages = 64;
constexpr int64_t kMaxBatchBytes = kMiB;

}  // namespace

PinnedPages::~PinnedPages() {
  if (pager_ == nullptr) return;
  const std::lock_guard lock(pager_->mutex_);
  pager_->Release(*this);
}

Pager::Pager(std::shared_ptr<PageSource> source, int64_t budget_bytes)
    : source_(std::move(source)),
      budget_bytes_(budget_bytes),
      capacity_bytes_(budget_bytes - source_->TakeShareOfBudget(budget_bytes)),
      cache_(std::min(capacity_bytes_, PhysicalMemoryBytes())) {}

Pager::~Pager() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  queued_.notify_all();
  for (std::thread& reader : readers_) reader.join();
}

int64_t Pager::Capacity(const Site& site) const {
  const int64_t needed = site.pages * PageCache::Charge(FrameBytes(site, 0));
  if (needed <= capacity_bytes_) return capacity_bytes_ / needed;
  // A source's share is at most an eighth of the budget.
  const double enough = std::ceil(static_cast<double>(needed) * 8 / 7 / kMiB * 100) / 100;
  throw Error("MemoryBudget of ", std::round(static_cast<double>(budget_bytes_) / kMiB * 1e5) / 1e5,
              " MiB is too small for one step through the ",
              Describe(source_->catalog().arrays[site.array]), ". Raise it to at least ", enough,
              " MiB.");
}

PinnedPages Pager::TryPin(const Site& site, uint64_t blocklet) {
  PinnedPages pins;
  const std::lock_guard lock(mutex_);
  for (int index = 0; index < site.pages; ++index) {
    pins.pages_[index] = cache_.Find(site.Page(index, blocklet));
    if (pins.pages_[index] == nullptr || !pins.pages_[index]->loaded) return {};
  }
  for (int index = 0; index < site.pages; ++index) cache_.Pin(*pins.pages_[index]);
  pins.pager_ = this;
  return pins;
}

PinnedPages Pager::Request(const Site& site, uint64_t blocklet) {
  const int64_t frame_bytes = FrameBytes(site, blocklet);
  PinnedPages pins;
  const std::lock_guard lock(mutex_);
  std::array<bool, Site::kMaxPages> absent{};
  // Those that are present are pinned first, so that making room cannot evict them.
  for (int index = 0; index < site.pages; ++index) {
    pins.pages_[index] = cache_.Find(site.Page(index, blocklet));
    absent[index] = pins.pages_[index] == nullptr;
    if (!absent[index]) cache_.Pin(*pins.pages_[index]);
  }
  for (int index = 0; index < site.pages; ++index) {
    if (absent[index]) pins.pages_[index] = cache_.Add(site.Page(index, blocklet), frame_bytes);
    if (pins.pages_[index] != nullptr) continue;
    // One of our own pins may be splitting the free space, so it must not stay for a retry.
    Release(pins);
    cache_.EvictIfNothingIsPinned();
    return {};
  }
  for (int index = 0; index < site.pages; ++index) {
    if (!absent[index]) continue;
    cache_.Pin(*pins.pages_[index]);
    queue_.push_back(pins.pages_[index]);
  }
  pins.pager_ = this;
  return pins;
}

void Pager::StartReads() {
  std::unique_lock lock(mutex_);
  if (queue_.empty()) return;
  const bool all_busy = busy_readers_ == std::ssize(readers_);
  if (all_busy && std::ssize(readers_) < source_->UsefulReaders()) {
    readers_.emplace_back(&Pager::RunReader, this);
  }
  lock.unlock();
  queued_.notify_one();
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
  for (CachedPage* page : queue_) cache_.Unpin(*page);
  queue_.clear();
  const auto idle = [&] { return busy_readers_ == 0; };
  while (!happened_.wait_for(lock, std::chrono::microseconds(100), idle)) {
    lock.unlock();
    serve();
    lock.lock();
  }
  failure_ = nullptr;
  failed_ = false;
}

void Pager::Demote(uint32_t step) {
  const std::lock_guard lock(mutex_);
  cache_.Demote(step);
}

int64_t Pager::TakePeakBytes() {
  const std::lock_guard lock(mutex_);
  return cache_.TakePeak() + source_->TakePeakBytes();
}

int64_t Pager::FrameBytes(const Site& site, uint64_t blocklet) const {
  const Catalog& catalog = source_->catalog();
  if (site.form == PageForm::kVelocity) return VelocityFrame(catalog, site.array).bytes();
  const ArrayInfo& array = catalog.arrays[site.array];
  return catalog.tiling().Page(array.centering, blocklet).Count() * array.TupleBytes();
}

void Pager::Release(PinnedPages& pins) {
  for (CachedPage*& page : pins.pages_) {
    if (page != nullptr) cache_.Unpin(*std::exchange(page, nullptr));
  }
  pins.pager_ = nullptr;
}

void Pager::RunReader() {
  std::unique_lock lock(mutex_);
  for (;;) {
    queued_.wait(lock, [&] { return closing_ || !queue_.empty(); });
    if (closing_) return;
    ++busy_readers_;
    const std::vector<CachedPage*> batch = TakeBatch();
    lock.unlock();
    std::exception_ptr failure;
    try {
      StartReads();  // Another reader takes what is left.
      Load(batch);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    for (CachedPage* page : batch) cache_.Unpin(*page);
    if (failure && !failure_) failure_ = failure;
    failed_ = static_cast<bool>(failure_);
    --busy_readers_;
    ++events_;
    happened_.notify_all();
  }
}

std::vector<CachedPage*> Pager::TakeBatch() {
  std::vector<CachedPage*> batch;
  for (int64_t bytes = 0;
       !queue_.empty() && batch.size() < kMaxBatchPages && bytes < kMaxBatchBytes;
       queue_.pop_front()) {
    batch.push_back(queue_.front());
    bytes += queue_.front()->bytes;
  }
  return batch;
}

void Pager::Load(const std::vector<CachedPage*>& batch) {
  std::vector<Key> keys;
  for (const CachedPage* page : batch) keys.push_back(page->id.key);
  source_->Read(keys, [&](size_t position, ByteView bytes) {
    CachedPage& page = *batch[position];
    if (page.id.form == PageForm::kVelocity) {
      VelocityFrame(source_->catalog(), page.id.key.array)
          .Fill(page.id.key.blocklet, bytes, page.frame);
    } else {
      std::ranges::copy(bytes, page.frame);
    }
    page.loaded = true;
  });
}

}  // namespace sluice
