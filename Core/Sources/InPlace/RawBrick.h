// Tuples that lie in a file with nothing between them, x fastest: the flat layout of Cox and
// Ellsworth.
#pragma once

#include "Core/Sources/InPlace/LazyArray.h"
#include "Core/Sources/InPlace/SourceFiles.h"

namespace sluice {

struct RawBrick {
  int64_t offset = 0;
  Index3 size{};
};

// With a brick for each zone. `files` must outlive it.
LazyArray ViewOfBricks(SourceFiles& files, uint32_t file, const ArrayInfo& info,
                       std::vector<RawBrick> bricks, bool is_big_endian);

void SwapBytes(ByteSpan values, int64_t value_bytes);

}  // namespace sluice
