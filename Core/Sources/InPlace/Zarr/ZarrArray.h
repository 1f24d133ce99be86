// One array of a Zarr store, of version 2 or 3.
#pragma once

#include "Core/Sources/InPlace/ArrayFile.h"

namespace sluice {

enum class ZarrCompressor : uint8_t { kNone, kBlosc, kZstd, kDeflate };

// How a chunk's values become an object's bytes, in the order in which that is done.
struct ZarrCodecs {
  std::vector<int> order;  // The dimensions as they are stored, the slowest first.
  bool is_big_endian = false;
  int64_t shuffled_bytes = 0;  // If not 0, byte n of all elements of this size is stored together.
  ZarrCompressor compressor = ZarrCompressor::kNone;
  bool has_checksum = false;
};

struct ZarrArray {
  Variable variable;  // Its `chunk` is the unit that is decoded. It may have a fault.
  ZarrCodecs codecs;
  Bytes fill;  // One value, for the chunks that are absent.

  // An object's key is the array's name, the prefix, and the indices with separators between.
  std::string prefix;
  char separator = '.';
  bool is_text = false;  // Its last dimension is that of the letters, and is in no key.

  // If not empty, an object has this many chunks along each dimension, and an index to them.
  std::vector<int64_t> chunks_per_shard;
  ZarrCodecs index_codecs;
  bool is_index_first = false;
};

// Takes any checksum off the end, and expands the rest to `bytes` in the machine's byte order.
// Throws Error with a clause that says what is wrong.
Bytes DecodeZarrChunk(ByteView stored, const ZarrCodecs& codecs, int64_t value_bytes,
                      int64_t bytes);

}  // namespace sluice
