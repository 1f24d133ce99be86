// Pages that may be wanted soon, and the flow control that decides which are worth reading.
#pragma once

#include <array>
#include <deque>
#include <optional>

#include "Core/Paging/PageCache.h"

namespace sluice {

enum class Basis : uint8_t { kHint, kVelocity };

struct PrefetchRequest {
  PageId page;
  Basis basis = Basis::kHint;
  int distance = 1;  // How many pages ahead of the particle it lies.
};

// A request's basis is how it was predicted. Each basis has a reach, in pages ahead, that grows
// while its pages are used and shrinks while they are not. Not thread-safe.
class PrefetchQueue {
 public:
  [[nodiscard]] bool Empty() const { return size_ == 0; }

  // Drops the request if it lies beyond the reach of its basis.
  void Add(const PrefetchRequest& request);
  // Takes the request with the least distance. The queue must not be Empty.
  PrefetchRequest Take();
  void DropRequests();

  // Notes that a request is being read. Its page counts as wasted unless it is used before
  // `patience` more requests have started.
  void Started(const PrefetchRequest& request, int64_t patience);
  void Used(const Key& key);
  // The pages of `step` will not be used any more.
  void Passed(uint32_t step);

 private:
  static constexpr int kQueues = 16;

  class Reach {
   public:
    Reach(double enough, double too_little, int distance)
        : enough_(enough), too_little_(too_little), distance_(distance) {}
    bool Admits(int distance);
    void Note(bool was_used);

   private:
    double enough_;  // The shares of used pages at which the reach grows and shrinks.
    double too_little_;
    int distance_;
    int farthest_asked_ = 0;
    int refused_ = 0;
    int outcomes_ = 0;
    int used_ = 0;
  };
  struct KeyHash {
    size_t operator()(const Key& key) const noexcept { return HashOf(key); }
  };

  void Judge(const Key& key, bool was_used);

  std::array<std::deque<PrefetchRequest>, kQueues> by_distance_;
  int64_t size_ = 0;
  // Hints branch, so they are allowed more unused pages than predictions from the velocity.
  std::array<Reach, 2> reaches_{Reach(0.5, 0.3, 3), Reach(0.8, 0.7, 8)};
  std::unordered_map<Key, Basis, KeyHash> unjudged_;
  std::deque<Key> granted_;
};

}  // namespace sluice
