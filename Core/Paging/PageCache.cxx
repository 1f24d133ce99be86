#include "Core/Paging/PageCache.h"

#include <algorithm>

namespace sluice {

PageCache::PageCache(int64_t capacity_bytes) : capacity_(capacity_bytes), arena_(capacity_bytes) {
  ring_.older = ring_.newer = &ring_;
}

CachedPage* PageCache::Find(const PageId& id) {
  const auto found = pages_.find(id);
  return found == pages_.end() ? nullptr : &found->second;
}

CachedPage* PageCache::Add(const PageId& id, int64_t frame_bytes) {
  const int64_t bytes = FrameArena::Rounded(frame_bytes);
  std::byte* frame = nullptr;
  for (;;) {
    if (charged_ + Charge(bytes) <= capacity_) frame = arena_.Allocate(bytes);
    if (frame != nullptr) break;
    if (ring_.newer == &ring_) return nullptr;
    EvictOldest();
  }
  CachedPage& page = pages_[id];
  page.id = id;
  page.frame = frame;
  page.bytes = bytes;
  page.pins = 1;
  ++pinned_pages_;
  charged_ += Charge(bytes);
  peak_ = std::max(peak_, charged_);
  return &page;
}

void PageCache::Pin(CachedPage& page) {
  if (page.pins++ > 0) return;
  Unlink(page);
  ++pinned_pages_;
}

void PageCache::Unpin(CachedPage& page) {
  if (--page.pins > 0) return;
  --pinned_pages_;
  if (page.loaded) {
    page.period = period_;
    LinkAfter(*ring_.older, page);
  } else {
    Drop(page);
  }
}

void PageCache::EvictIfNothingIsPinned() {
  while (pinned_pages_ == 0 && !pages_.empty()) EvictOldest();
}

void PageCache::Demote(uint32_t step) {
  // Two periods cover every page of a time step that two intervals have used. Looking no further
  // back keeps the cost in proportion to the work done rather than to the cache's size.
  for (CachedPage* page = ring_.older; page != &ring_ && page->period + 1 >= period_;) {
    CachedPage* const next = page->older;
    if (page->id.key.step == step) {
      Unlink(*page);
      LinkAfter(ring_, *page);
      page->period = 0;
    }
    page = next;
  }
  ++period_;
}

void PageCache::Unlink(CachedPage& page) {
  page.older->newer = page.newer;
  page.newer->older = page.older;
}

void PageCache::LinkAfter(CachedPage& older, CachedPage& page) {
  page.older = &older;
  page.newer = older.newer;
  page.newer->older = &page;
  older.newer = &page;
}

void PageCache::EvictOldest() {
  CachedPage& oldest = *ring_.newer;
  Unlink(oldest);
  Drop(oldest);
  ++evictions_;
}

void PageCache::Drop(CachedPage& page) {
  arena_.Free(page.frame, page.bytes);
  charged_ -= Charge(page.bytes);
  pages_.erase(PageId(page.id));
}

}  // namespace sluice
