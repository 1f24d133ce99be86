#include "Core/Paging/FrameArena.h"

namespace sluice {

FrameArena::FrameArena(int64_t bytes) : memory_(bytes) { AddGap(0, bytes); }

std::byte* FrameArena::Allocate(int64_t bytes) {
  const auto tightest = gaps_by_size_.lower_bound({bytes, 0});
  if (tightest == gaps_by_size_.end()) return nullptr;
  const auto [size, offset] = *tightest;
  RemoveGap(offset, size);
  AddGap(offset + bytes, size - bytes);
  return memory_.data() + offset;
}

void FrameArena::Free(std::byte* frame, int64_t bytes) {
  int64_t offset = frame - memory_.data();
  if (const auto next = gaps_by_offset_.find(offset + bytes); next != gaps_by_offset_.end()) {
    bytes += next->second;
    RemoveGap(next->first, next->second);
  }
  if (const auto after = gaps_by_offset_.lower_bound(offset); after != gaps_by_offset_.begin()) {
    const auto [start, size] = *std::prev(after);
    if (start + size == offset) {
      RemoveGap(start, size);
      offset = start;
      bytes += size;
    }
  }
  AddGap(offset, bytes);
}

void FrameArena::AddGap(int64_t offset, int64_t bytes) {
  if (bytes == 0) return;
  gaps_by_offset_.emplace(offset, bytes);
  gaps_by_size_.emplace(bytes, offset);
}

void FrameArena::RemoveGap(int64_t offset, int64_t bytes) {
  gaps_by_offset_.erase(offset);
  gaps_by_size_.erase({bytes, offset});
}

}  // namespace sluice
