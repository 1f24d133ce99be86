// The memory that holds pages.
#pragma once

#include <map>
#include <set>
#include <utility>

#include "Core/Base/Memory.h"

namespace sluice {

// Hands out parts of one mapping, so that the process never grows by more than its size, however
// frames of different sizes come and go. Not thread-safe.
class FrameArena {
 public:
  // Frames are whole cache lines.
  static constexpr int64_t Rounded(int64_t bytes) { return (bytes + 63) / 64 * 64; }

  explicit FrameArena(int64_t bytes);

  // Null if no gap is large enough. `bytes` is Rounded.
  std::byte* Allocate(int64_t bytes);
  void Free(std::byte* frame, int64_t bytes);

 private:
  void AddGap(int64_t offset, int64_t bytes);
  void RemoveGap(int64_t offset, int64_t bytes);

  MappedMemory memory_;
  std::map<int64_t, int64_t> gaps_by_offset_;
  std::set<std::pair<int64_t, int64_t>> gaps_by_size_;
};

}  // namespace sluice
