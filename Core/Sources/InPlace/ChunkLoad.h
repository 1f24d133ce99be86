// The memory that an array's compressed chunks need, if none is to be decoded twice.
#pragma once

#include <algorithm>
#include <cstdint>

namespace sluice {

struct ChunkLoad {
  // The decoded chunks of one time step that must stay in memory while its pages are cut, and those
  // that had better stay.
  int64_t needed_bytes = 0;
  int64_t wanted_bytes = 0;
  int64_t decoding_bytes = 0;  // What the library holds beside them, while it decodes one.
  bool differs_by_step = false;

  // Combines the loads of two inputs of an array that is computed from both.
  void Add(const ChunkLoad& other) {
    needed_bytes += other.needed_bytes;
    wanted_bytes += other.wanted_bytes;
    decoding_bytes = std::max(decoding_bytes, other.decoding_bytes);
    differs_by_step = differs_by_step || other.differs_by_step;
  }

  // Combines the loads of two arrays that supply different time steps.
  void Alternate(const ChunkLoad& other) {
    needed_bytes = std::max(needed_bytes, other.needed_bytes);
    wanted_bytes = std::max(wanted_bytes, other.wanted_bytes);
    decoding_bytes = std::max(decoding_bytes, other.decoding_bytes);
    differs_by_step = true;
  }
};

}  // namespace sluice
