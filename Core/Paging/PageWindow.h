// One thread's pinned pages, in tables that the kernels index directly.
#pragma once

#include <cassert>
#include <vector>

#include "Core/Paging/Pager.h"

namespace sluice {

// It plays the part of a processor's TLB: a page's tag gives its slot, and only a slot with
// another tag sends the thread to the pager and its lock. Frames stay valid until Clear.
class PageWindow {
 public:
  struct Slot {
    uint64_t tag = ~uint64_t{0};
    std::array<const std::byte*, 2> frames{};  // Of the page set's values.
  };

  // A kernel that can compute a small number for each page, its tag, indexes the slots with it.
  // `slots` must be a power of two. Other kernels use Find.
  explicit PageWindow(Pager& pager, size_t slots = 1) : pager_(pager), slots_(slots) {
    assert(std::has_single_bit(slots));
  }

  [[nodiscard]] const Slot* slots() const { return slots_.data(); }
  [[nodiscard]] uint64_t slot_mask() const { return slots_.size() - 1; }

  // The frames of the page set's outer time steps, for a tag that has its slot.
  [[nodiscard]] const std::array<const std::byte*, 2>& OuterFrames(uint64_t tag) const {
    return outer_frames_[tag & slot_mask()];
  }

  // The window must be clear.
  void LookAt(const PageSet& page_set) {
    assert(pins_.empty());
    page_set_ = page_set;
    if (page_set.outer_count > 0) outer_frames_.resize(slots_.size());
  }
  // Fills the tag's slot if the pages are in memory.
  bool Fill(uint64_t tag, const PageRef& ref);
  // Looks up the frames of any page of any zone, a little more slowly than by tag. Null if they are
  // not in memory; else valid until the next call.
  const Frames* Find(const PageRef& ref) {
    const uint64_t place = Mix(ref.page + (uint64_t{ref.zone} << 44) + ref.level);
    const size_t at = place % kRefSlots;
    return !refs_.empty() && refs_[at].ref == ref ? &refs_[at].frames : Fill(ref, at);
  }
  // Unpins everything, which also tells the pager that those pages were used.
  void Clear();

  [[nodiscard]] int64_t pinned() const { return std::ssize(pins_); }
  // Whether most of the pins are for pages that have lost their slots.
  [[nodiscard]] bool IsCluttered() const {
    return pins_.size() > 2 * (slots_.size() + refs_.size());
  }

 private:
  static constexpr size_t kRefSlots = 1 << 13;

  struct RefSlot {
    PageRef ref{.zone = ~uint32_t{0}};
    Frames frames{};
  };

  const Frames* Fill(const PageRef& ref, size_t at);

  Pager& pager_;
  PageSet page_set_;
  std::vector<Slot> slots_;
  std::vector<std::array<const std::byte*, 2>> outer_frames_;
  std::vector<RefSlot> refs_;
  std::vector<PinnedPages> pins_;
  std::vector<uint32_t> filled_;
  std::vector<uint32_t> filled_refs_;
};

}  // namespace sluice
