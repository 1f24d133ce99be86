#include "Core/Paging/PageWindow.h"

#include <bit>

namespace sluice {
namespace {

constexpr int64_t kMaxSlots = 1 << 16;

}  // namespace

PageWindow::PageWindow(Pager& pager, const Box& blocklets)
    : pager_(pager),
      slots_(std::bit_ceil<uint64_t>(std::min(blocklets.Count(), kMaxSlots))),
      tag_strides_{1, blocklets.Size(0), blocklets.Size(0) * blocklets.Size(1)} {
  if (blocklets.Count() <= kMaxSlots) return;
  // Blocklets must share slots, so the strides are chosen to keep neighbours apart.
  constexpr int64_t kGoldenShare = 40503;
  tag_strides_[1] |= 1;
  tag_strides_[2] = tag_strides_[1] * blocklets.Size(1);
  tag_strides_[2] += (kGoldenShare - tag_strides_[2]) & (kMaxSlots - 1);
}

Spot PageWindow::SpotOf(uint64_t tag) const {
  const int64_t in_layer = static_cast<int64_t>(tag) % tag_strides_[2];
  return {.blocklet = MortonCode({in_layer % tag_strides_[1], in_layer / tag_strides_[1],
                                  static_cast<int64_t>(tag) / tag_strides_[2]})};
}

const Frames* PageWindow::Fill(const Spot& spot, size_t at) {
  PinnedPages pages = pager_.TryPin(site_.PagesAt(spot));
  if (!pages) return nullptr;
  spots_.resize(kSpotSlots);
  filled_spots_.push_back(static_cast<uint32_t>(at));
  spots_[at] = {spot, pages.AllFrames()};
  pins_.push_back(std::move(pages));
  return &spots_[at].frames;
}

bool PageWindow::Fill(uint64_t tag) {
  PinnedPages pages = pager_.TryPin(site_.PagesAt(SpotOf(tag)));
  if (!pages) return false;
  filled_.push_back(static_cast<uint32_t>(tag & slot_mask()));
  slots_[filled_.back()] = {tag, {pages.Frame(0), pages.Frame(1)}};
  pins_.push_back(std::move(pages));
  return true;
}

void PageWindow::Clear() {
  if (pins_.empty()) return;
  for (const uint32_t slot : filled_) slots_[slot] = {};
  for (const uint32_t slot : filled_spots_) spots_[slot] = {};
  filled_.clear();
  filled_spots_.clear();
  pager_.Unpin(pins_);
}

}  // namespace sluice
