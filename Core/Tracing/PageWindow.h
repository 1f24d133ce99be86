// One thread's pinned pages, in a table that the kernels index directly.
#pragma once

#include <vector>

#include "Core/Paging/Pager.h"

namespace sluice {

// It plays the part of a processor's TLB: a blocklet's tag gives its slot, and only a slot with
// another tag sends the thread to the pager and its lock.
class PageWindow {
 public:
  struct Slot {
    uint64_t tag = ~uint64_t{0};
    std::array<const std::byte*, Site::kMaxPages> frames{};
  };

  PageWindow(Pager& pager, const Box& blocklets);

  // A blocklet's tag is its place on each axis times these, summed. It is below 2^52.
  [[nodiscard]] const Index3& tag_strides() const { return tag_strides_; }
  [[nodiscard]] uint64_t BlockletOf(uint64_t tag) const;

  [[nodiscard]] const Slot* slots() const { return slots_.data(); }
  [[nodiscard]] uint64_t slot_mask() const { return slots_.size() - 1; }

  // The window must be clear.
  void LookAt(const Site& site) { site_ = site; }
  // Fills the tag's slot if the pages are in memory. Frames it displaces stay valid until Clear.
  bool Fill(uint64_t tag);
  // Unpins everything, which also tells the pager that those pages were used.
  void Clear();

  [[nodiscard]] int64_t pinned() const { return std::ssize(pins_); }

 private:
  Pager& pager_;
  Site site_;
  std::vector<Slot> slots_;
  Index3 tag_strides_{};
  std::vector<PinnedPages> pins_;
  std::vector<uint32_t> filled_;
};

}  // namespace sluice
