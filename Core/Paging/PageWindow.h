// One thread's pinned pages, in tables that the kernels index directly.
#pragma once

#include <vector>

#include "Core/Paging/Pager.h"

namespace sluice {

// It plays the part of a processor's TLB: a blocklet's tag gives its slot, and only a slot with
// another tag sends the thread to the pager and its lock. Frames stay valid until Clear.
class PageWindow {
 public:
  struct Slot {
    uint64_t tag = ~uint64_t{0};
    std::array<const std::byte*, 2> frames{};  // Of the site's values.
  };

  // Tags are for `blocklets` of the first zone.
  PageWindow(Pager& pager, const Box& blocklets);

  // A blocklet's tag is its place on each axis times these, summed. It is below 2^52.
  [[nodiscard]] const Index3& tag_strides() const { return tag_strides_; }
  [[nodiscard]] Spot SpotOf(uint64_t tag) const;

  [[nodiscard]] const Slot* slots() const { return slots_.data(); }
  [[nodiscard]] uint64_t slot_mask() const { return slots_.size() - 1; }

  // The window must be clear.
  void LookAt(const Site& site) { site_ = site; }
  // Fills the tag's slot if the pages are in memory.
  bool Fill(uint64_t tag);
  // For any spot of any zone, a little more slowly. Null if the pages are not in memory; else valid
  // until the next call.
  const Frames* Find(const Spot& spot) {
    const uint64_t place = Mix(spot.blocklet + (uint64_t{spot.zone} << 44) + spot.level);
    const size_t at = place % kSpotSlots;
    return !spots_.empty() && spots_[at].spot == spot ? &spots_[at].frames : Fill(spot, at);
  }
  // Unpins everything, which also tells the pager that those pages were used.
  void Clear();

  [[nodiscard]] int64_t pinned() const { return std::ssize(pins_); }
  // Whether most of the pins are for pages that have lost their slots.
  [[nodiscard]] bool IsCluttered() const {
    return pins_.size() > 2 * (slots_.size() + spots_.size());
  }

 private:
  static constexpr size_t kSpotSlots = 1 << 13;

  struct SpotSlot {
    Spot spot{.zone = ~uint32_t{0}};
    Frames frames{};
  };

  const Frames* Fill(const Spot& spot, size_t at);

  Pager& pager_;
  Site site_;
  std::vector<Slot> slots_;
  std::vector<SpotSlot> spots_;
  Index3 tag_strides_{};
  std::vector<PinnedPages> pins_;
  std::vector<uint32_t> filled_;
  std::vector<uint32_t> filled_spots_;
};

}  // namespace sluice
