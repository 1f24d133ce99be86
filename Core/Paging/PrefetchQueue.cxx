#include "Core/Paging/PrefetchQueue.h"

#include <algorithm>

namespace sluice {
namespace {

constexpr size_t kMaxRequestsPerQueue = 1024;
constexpr int kOutcomesPerVerdict = 64;
// When a basis may reach no distance at all, one request in this many still goes through, to see
// whether prefetching has become useful again.
constexpr int kRequestsPerProbe = 16;

}  // namespace

bool PrefetchQueue::Reach::Admits(int distance) {
  farthest_asked_ = std::max(farthest_asked_, distance);
  return distance <= distance_ || (distance == 1 && ++refused_ % kRequestsPerProbe == 0);
}

void PrefetchQueue::Reach::Note(bool was_used) {
  used_ += was_used ? 1 : 0;
  if (++outcomes_ < kOutcomesPerVerdict) return;
  const double share = static_cast<double>(std::exchange(used_, 0)) / std::exchange(outcomes_, 0);
  if (share >= enough_) distance_ = std::min(distance_ + 1 + distance_ / 8, farthest_asked_);
  if (share < too_little_) distance_ = std::min(distance_, farthest_asked_) * 3 / 4;
}

void PrefetchQueue::Add(const PrefetchRequest& request) {
  if (!reaches_[static_cast<int>(request.basis)].Admits(request.distance)) return;
  std::deque<PrefetchRequest>& queue = by_distance_[std::min(request.distance, kQueues - 1)];
  queue.push_back(request);
  if (queue.size() > kMaxRequestsPerQueue) {
    queue.pop_front();
  } else {
    ++size_;
  }
}

PrefetchRequest PrefetchQueue::Take() {
  auto& queue = *std::ranges::find_if_not(by_distance_, &std::deque<PrefetchRequest>::empty);
  const PrefetchRequest request = queue.front();
  queue.pop_front();
  --size_;
  return request;
}

void PrefetchQueue::DropRequests() {
  for (auto& queue : by_distance_) queue.clear();
  size_ = 0;
}

void PrefetchQueue::Started(const PrefetchRequest& request, int64_t patience) {
  Judge(request.page.key, false);  // If it was read before, it was evicted unused.
  unjudged_.emplace(request.page.key, request.basis);
  granted_.push_back(request.page.key);
  for (; std::ssize(granted_) > patience; granted_.pop_front()) Judge(granted_.front(), false);
}

void PrefetchQueue::Used(const Key& key) { Judge(key, true); }

void PrefetchQueue::Passed(uint32_t step) {
  for (auto& queue : by_distance_) {
    size_ -= static_cast<int64_t>(std::erase_if(
        queue, [&](const PrefetchRequest& request) { return request.page.key.step == step; }));
  }
  std::erase_if(granted_, [&](const Key& key) {
    if (key.step == step) Judge(key, false);
    return key.step == step;
  });
}

void PrefetchQueue::Judge(const Key& key, bool was_used) {
  if (const auto page = unjudged_.extract(key))
    reaches_[static_cast<int>(page.mapped())].Note(was_used);
}

}  // namespace sluice
