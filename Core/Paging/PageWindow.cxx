#include "Core/Paging/PageWindow.h"

namespace sluice {

const Frames* PageWindow::Fill(const PageRef& ref, size_t at) {
  PinnedPages pages = pager_.TryPin(page_set_.PagesAt(ref));
  if (!pages) return nullptr;
  refs_.resize(kRefSlots);
  filled_refs_.push_back(static_cast<uint32_t>(at));
  refs_[at] = {ref, pages.AllFrames()};
  pins_.push_back(std::move(pages));
  return &refs_[at].frames;
}

bool PageWindow::Fill(uint64_t tag, const PageRef& ref) {
  PinnedPages pages = pager_.TryPin(page_set_.PagesAt(ref));
  if (!pages) return false;
  filled_.push_back(static_cast<uint32_t>(tag & slot_mask()));
  slots_[filled_.back()] = {tag, {pages.Frame(0), pages.Frame(1)}};
  if (page_set_.outer_count > 0) {
    // A short series that repeats can have one time step on both sides.
    const std::byte* second = pages.Frame(kOuterSlot + 1);
    outer_frames_[filled_.back()] = {pages.Frame(kOuterSlot),
                                     second != nullptr ? second : pages.Frame(kOuterSlot)};
  }
  pins_.push_back(std::move(pages));
  return true;
}

void PageWindow::Clear() {
  if (pins_.empty()) return;
  for (const uint32_t slot : filled_) slots_[slot] = {};
  for (const uint32_t slot : filled_refs_) refs_[slot] = {};
  filled_.clear();
  filled_refs_.clear();
  pager_.Unpin(pins_);
}

}  // namespace sluice
