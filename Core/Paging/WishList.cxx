#include "Core/Paging/WishList.h"

#include <algorithm>

namespace sluice {
namespace {

constexpr size_t kMaxWishesPerQueue = 1024;
constexpr int kOutcomesPerVerdict = 64;
// With no reach left, one wish in this many still goes through, to see whether things have changed.
constexpr int kWishesPerProbe = 16;

}  // namespace

bool WishList::Reach::Admits(int distance) {
  farthest_asked_ = std::max(farthest_asked_, distance);
  return distance <= distance_ || (distance == 1 && ++refused_ % kWishesPerProbe == 0);
}

void WishList::Reach::Note(bool was_used) {
  used_ += was_used ? 1 : 0;
  if (++outcomes_ < kOutcomesPerVerdict) return;
  const double share = static_cast<double>(std::exchange(used_, 0)) / std::exchange(outcomes_, 0);
  if (share >= enough_) distance_ = std::min(distance_ + 1 + distance_ / 8, farthest_asked_);
  if (share < too_little_) distance_ = std::min(distance_, farthest_asked_) * 3 / 4;
}

void WishList::Add(const Wish& wish) {
  if (!reaches_[static_cast<int>(wish.basis)].Admits(wish.distance)) return;
  std::deque<Wish>& queue = by_distance_[std::min(wish.distance, kQueues - 1)];
  queue.push_back(wish);
  if (queue.size() > kMaxWishesPerQueue) {
    queue.pop_front();
  } else {
    ++size_;
  }
}

Wish WishList::Take() {
  auto& queue = *std::ranges::find_if_not(by_distance_, &std::deque<Wish>::empty);
  const Wish wish = queue.front();
  queue.pop_front();
  --size_;
  return wish;
}

void WishList::DropWishes() {
  for (auto& queue : by_distance_) queue.clear();
  size_ = 0;
}

void WishList::Granted(const Wish& wish, int64_t patience) {
  Judge(wish.page.key, false);  // If it was read before, it was evicted unused.
  unjudged_.emplace(wish.page.key, wish.basis);
  granted_.push_back(wish.page.key);
  for (; std::ssize(granted_) > patience; granted_.pop_front()) Judge(granted_.front(), false);
}

void WishList::Used(const Key& key) { Judge(key, true); }

void WishList::Passed(uint32_t step) {
  for (auto& queue : by_distance_) {
    size_ -= static_cast<int64_t>(
        std::erase_if(queue, [&](const Wish& wish) { return wish.page.key.step == step; }));
  }
  std::erase_if(granted_, [&](const Key& key) {
    if (key.step == step) Judge(key, false);
    return key.step == step;
  });
}

void WishList::Judge(const Key& key, bool was_used) {
  if (const auto page = unjudged_.extract(key))
    reaches_[static_cast<int>(page.mapped())].Note(was_used);
}

}  // namespace sluice
