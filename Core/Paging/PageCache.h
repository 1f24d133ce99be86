// The table of pages in memory: frames, pins and least-recently-used eviction.
#pragma once

#include <atomic>
#include <unordered_map>

#include "Core/Paging/FrameArena.h"
#include "Core/Store/Key.h"

namespace sluice {

class PageTransform;

struct PageId {
  Key key;
  const PageTransform* transform = nullptr;  // Null for the page as the source delivers it.

  bool operator==(const PageId&) const = default;
};

struct CachedPage {
  PageId id;
  std::byte* frame = nullptr;
  int64_t bytes = 0;
  std::atomic<bool> loaded = false;
  int pins = 0;
  uint32_t prefetched_in = 0;   // The job that prefetched it, until it is used.
  int64_t period = 0;           // When it was last used. Each call of Demote starts a new period.
  CachedPage* older = nullptr;  // Among the pages that are not pinned.
  CachedPage* newer = nullptr;
};

// Never holds more than its capacity, counting its own records. Not thread-safe.
class PageCache {
 public:
  // What a page of that size takes from the capacity.
  static constexpr int64_t Charge(int64_t frame_bytes) {
    return FrameArena::Rounded(frame_bytes) + 144;
  }

  explicit PageCache(int64_t capacity_bytes);
  PageCache(const PageCache&) = delete;
  PageCache& operator=(const PageCache&) = delete;

  [[nodiscard]] int64_t evictions() const { return evictions_; }

  // Null if absent. The page may still be loading.
  CachedPage* Find(const PageId& id);
  // Adds a page, pinned once and not loaded. Null if pinned pages leave no room.
  CachedPage* Add(const PageId& id, int64_t frame_bytes);

  void Pin(CachedPage& page);
  // When its last pin goes, a loaded page becomes the most recently used, and one that is not
  // loaded is dropped.
  void Unpin(CachedPage& page);

  // Empties the cache, unless some page is pinned.
  void EvictIfNothingIsPinned();

  // Puts the recently used pages of `step` first in line for eviction.
  void Demote(uint32_t step);

  // The most bytes held since the last call.
  int64_t TakePeak() { return std::exchange(peak_, charged_); }

 private:
  struct Hash {
    size_t operator()(const PageId& id) const noexcept { return HashOf(id.key); }
  };

  static void Unlink(CachedPage& page);
  static void LinkAfter(CachedPage& older, CachedPage& page);
  void EvictOldest();
  void Drop(CachedPage& page);

  int64_t capacity_;
  int64_t charged_ = 0;
  int64_t peak_ = 0;
  int64_t period_ = 2;
  int64_t pinned_pages_ = 0;
  std::atomic<int64_t> evictions_ = 0;  // May be read without the owner's lock.
  FrameArena arena_;
  std::unordered_map<PageId, CachedPage, Hash> pages_;
  CachedPage ring_;  // The list's sentinel: `newer` is the oldest page, and `older` the newest.
};

}  // namespace sluice
