// Pages that may be wanted soon, and the flow control that decides which are worth reading.
#pragma once

#include <array>
#include <deque>
#include <optional>

#include "Core/Paging/PageCache.h"

namespace sluice {

enum class Basis : uint8_t { kHint, kVelocity };

struct Wish {
  PageId page;
  Basis basis = Basis::kHint;
  int distance = 1;  // How many pages ahead of the particle it lies.
};

// Each basis may reach as far ahead as its pages have lately been used. Not thread-safe.
class WishList {
 public:
  [[nodiscard]] bool Empty() const { return size_ == 0; }

  // It is dropped if it lies beyond its basis's reach.
  void Add(const Wish& wish);
  // The nearest. Needs a list that is not Empty.
  Wish Take();
  void DropWishes();

  // A wish is being read. It counts as wasted unless it is used before `patience` more are.
  void Granted(const Wish& wish, int64_t patience);
  void Used(const Key& key);
  // The pages of `step` will not be used any more.
  void Passed(uint32_t step);

 private:
  static constexpr int kQueues = 16;

  class Reach {
   public:
    Reach(double enough, double too_little) : enough_(enough), too_little_(too_little) {}
    bool Admits(int distance);
    void Note(bool was_used);

   private:
    double enough_;  // Shares of pages used, at which it grows and shrinks.
    double too_little_;
    int distance_ = 3;
    int farthest_asked_ = 0;
    int refused_ = 0;
    int outcomes_ = 0;
    int used_ = 0;
  };
  struct KeyHash {
    size_t operator()(const Key& key) const noexcept { return HashOf(key); }
  };

  void Judge(const Key& key, bool was_used);

  std::array<std::deque<Wish>, kQueues> by_distance_;
  int64_t size_ = 0;
  // Hints branch, so many must go unused for the right one to be there.
  std::array<Reach, 2> reaches_{Reach(0.5, 0.3), Reach(0.8, 0.7)};
  std::unordered_map<Key, Basis, KeyHash> unjudged_;
  std::deque<Key> granted_;
};

}  // namespace sluice
