// Holds work that is waiting for pages, and decides which pages to ask for next.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "Core/Paging/Pager.h"

namespace sluice {

// Items wait by page, and all that wait for one are served by a single read. Pages are
// requested in a circular sweep of their numbers, which joins neighbouring reads and starves none.
// Only a quarter of the cache is ever on its way in, so that arrivals do not evict each other.
// Not thread-safe.
template <class Item>
class WaitingRoom {
 public:
  struct Ready {
    Item item;
    std::shared_ptr<const PinnedPages> pages;  // Loaded. Drop it once the item has used them.
  };

  WaitingRoom(Pager& pager, const PageSet& page_set)
      : pager_(pager),
        page_set_(page_set),
        max_requested_(std::clamp<int64_t>(pager.Capacity(page_set) / 4, 1, kMaxRequested)) {}

  // Items that were added and not yet taken.
  [[nodiscard]] int64_t size() const { return size_; }
  [[nodiscard]] bool HasReady() const { return !arrived_.empty(); }
  // Whether the last Update found the cache full of pinned pages.
  [[nodiscard]] bool starved() const { return starved_; }

  void Add(const PageRef& ref, Item item) {
    const auto requested = requested_.find(ref);
    auto& items = requested != requested_.end() ? requested->second.items : backlog_[ref];
    items.push_back(std::move(item));
    ++size_;
  }

  // Notes arrivals and makes new requests. Throws if a read has failed. Returns the value to give
  // to Pager::WaitForEvent.
  int64_t Update() {
    const int64_t events = pager_.Events();
    if (events != seen_events_) CollectArrivals();
    seen_events_ = events;
    // Waiting for room for several at once makes for fewer, larger reads.
    if (Outstanding() <= max_requested_ * 3 / 4) RequestMore();
    return events;
  }

  // Needs HasReady.
  Ready Take() {
    Group& group = arrived_.front();
    Ready ready{std::move(group.items.back()), group.pages};
    group.items.pop_back();
    if (group.items.empty()) arrived_.pop_front();
    --size_;
    return ready;
  }

  // Counts the items that have no read under way: their pages are not yet requested, or have
  // arrived.
  [[nodiscard]] int64_t CountUnserved() const {
    int64_t count = size_;
    for (const auto& [ref, group] : requested_) count -= std::ssize(group.items);
    return count;
  }

  // Removes up to `most` of the items that CountUnserved counts, the last in line first.
  std::vector<Item> Withdraw(int64_t most) {
    std::vector<Item> taken;
    const auto empties = [&](std::vector<Item>& items) {
      for (; !items.empty() && std::ssize(taken) < most; items.pop_back()) {
        taken.push_back(std::move(items.back()));
      }
      return items.empty();
    };
    while (!backlog_.empty()) {
      auto last = backlog_.lower_bound(cursor_);
      last = std::prev(last == backlog_.begin() ? backlog_.end() : last);
      if (!empties(last->second)) break;
      backlog_.erase(last);
    }
    while (!arrived_.empty() && empties(arrived_.back().items)) arrived_.pop_back();
    size_ -= std::ssize(taken);
    return taken;
  }

 private:
  static constexpr int64_t kMaxRequested = 512;

  struct Group {
    std::shared_ptr<const PinnedPages> pages;
    std::vector<Item> items;
  };

  [[nodiscard]] int64_t Outstanding() const {
    return std::ssize(requested_) + std::ssize(arrived_);
  }

  void CollectArrivals() {
    std::erase_if(requested_, [&](auto& entry) {
      if (!entry.second.pages->Loaded()) return false;
      arrived_.push_back(std::move(entry.second));
      return true;
    });
  }

  void RequestMore() {
    starved_ = false;
    if (backlog_.empty()) return;
    while (!backlog_.empty() && Outstanding() < max_requested_) {
      auto next = backlog_.lower_bound(cursor_);
      if (next == backlog_.end()) next = backlog_.begin();
      PinnedPages pages = pager_.Request(page_set_.PagesAt(next->first));
      starved_ = !pages;
      if (starved_) {
        (void)pager_.Capacity(page_set_.PagesAt(next->first));  // It throws if they can never fit.
        break;
      }
      Group group{std::make_shared<PinnedPages>(std::move(pages)), std::move(next->second)};
      if (group.pages->Loaded()) {
        arrived_.push_back(std::move(group));
      } else {
        requested_.emplace(next->first, std::move(group));
      }
      cursor_ = next->first;
      ++cursor_.page;
      backlog_.erase(next);
    }
    pager_.StartReads();
  }

  Pager& pager_;
  PageSet page_set_;
  int64_t max_requested_;
  std::map<PageRef, std::vector<Item>> backlog_;
  std::map<PageRef, Group> requested_;
  std::deque<Group> arrived_;
  PageRef cursor_;
  int64_t size_ = 0;
  int64_t seen_events_ = -1;
  bool starved_ = false;
};

}  // namespace sluice
