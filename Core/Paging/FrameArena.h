// The memory that holds frames.
#pragma once

#include <map>
#include <set>
#include <utility>

#include "Core/Base/Memory.h"

namespace sluice {

// Hands out parts of a few mappings, which are made as they are needed. Together they never exceed
// its capacity, however frames of different sizes come and go. Not thread-safe.
class FrameArena {
 public:
  // Frames are whole cache lines.
  static constexpr int64_t Rounded(int64_t bytes) { return (bytes + 63) / 64 * 64; }

  explicit FrameArena(int64_t capacity_bytes) : capacity_(capacity_bytes) {}

  // Null if no gap is large enough and no more can be mapped. `bytes` must come from Rounded.
  // Throws std::bad_alloc if the arena is empty and still has no room for the frame.
  std::byte* Allocate(int64_t bytes);
  void Free(std::byte* frame, int64_t bytes);

 private:
  bool Grow(int64_t frame_bytes);
  void UnmapUnused();
  void AddGap(std::byte* start, int64_t bytes);
  void RemoveGap(std::byte* start, int64_t bytes);

  int64_t capacity_;
  int64_t mapped_bytes_ = 0;
  int64_t largest_frame_ = 0;
  std::map<std::byte*, MappedMemory> mappings_;
  std::map<std::byte*, int64_t> gaps_by_start_;  // None spans two mappings.
  std::set<std::pair<int64_t, std::byte*>> gaps_by_size_;
};

}  // namespace sluice
