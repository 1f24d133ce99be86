#include "Core/Paging/FrameArena.h"

#include <algorithm>
#include <new>

namespace sluice {
namespace {

constexpr int64_t kFirstMappingBytes = int64_t{8} << 20;
constexpr int64_t kLargestMappingBytes = int64_t{256} << 20;

// The end of a mapping that is too short for a frame is lost, so each has room for many.
constexpr int64_t kFramesInMapping = 16;

}  // namespace

std::byte* FrameArena::Allocate(int64_t bytes) {
  auto tightest = gaps_by_size_.lower_bound({bytes, nullptr});
  if (tightest == gaps_by_size_.end()) {
    if (!Grow(bytes)) return nullptr;
    tightest = gaps_by_size_.lower_bound({bytes, nullptr});
  }
  const auto [size, start] = *tightest;
  RemoveGap(start, size);
  AddGap(start + bytes, size - bytes);
  return start;
}

void FrameArena::Free(std::byte* frame, int64_t bytes) {
  const auto next = gaps_by_start_.find(frame + bytes);
  if (next != gaps_by_start_.end() && !mappings_.contains(next->first)) {
    bytes += next->second;
    RemoveGap(next->first, next->second);
  }
  const auto after = gaps_by_start_.lower_bound(frame);
  if (after != gaps_by_start_.begin() && !mappings_.contains(frame)) {
    const auto [start, size] = *std::prev(after);
    if (start + size == frame) {
      RemoveGap(start, size);
      frame = start;
      bytes += size;
    }
  }
  AddGap(frame, bytes);
  // A mapping that was made for smaller frames could keep a set of larger ones from ever fitting.
  const auto mapping = mappings_.find(frame);
  if (mapping != mappings_.end() && std::ssize(mapping->second) == bytes &&
      bytes < std::min(capacity_, kFramesInMapping * largest_frame_))
    UnmapUnused();
}

bool FrameArena::Grow(int64_t frame_bytes) {
  largest_frame_ = std::max(largest_frame_, frame_bytes);
  UnmapUnused();
  const int64_t left = capacity_ - mapped_bytes_;
  if (left < frame_bytes) return false;
  int64_t bytes = std::max(std::clamp(mapped_bytes_, kFirstMappingBytes, kLargestMappingBytes),
                           kFramesInMapping * largest_frame_);
  if (left < 2 * bytes) bytes = left;
  try {
    MappedMemory memory(bytes);
    std::byte* start = memory.data();
    mappings_.emplace(start, std::move(memory));
    AddGap(start, bytes);
  } catch (const std::bad_alloc&) {
    if (mappings_.empty()) throw;
    return false;  // Older pages make room, as if the budget were less.
  }
  mapped_bytes_ += bytes;
  return true;
}

void FrameArena::UnmapUnused() {
  for (auto mapping = mappings_.begin(); mapping != mappings_.end();) {
    const int64_t bytes = std::ssize(mapping->second);
    if (!gaps_by_size_.contains({bytes, mapping->first})) {
      ++mapping;
      continue;
    }
    RemoveGap(mapping->first, bytes);
    mapped_bytes_ -= bytes;
    mapping = mappings_.erase(mapping);
  }
}

void FrameArena::AddGap(std::byte* start, int64_t bytes) {
  if (bytes == 0) return;
  gaps_by_start_.emplace(start, bytes);
  gaps_by_size_.emplace(bytes, start);
}

void FrameArena::RemoveGap(std::byte* start, int64_t bytes) {
  gaps_by_start_.erase(start);
  gaps_by_size_.erase({bytes, start});
}

}  // namespace sluice
