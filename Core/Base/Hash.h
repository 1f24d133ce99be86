// Checksums, hashes and unique ids.
#pragma once

#include <cstdint>

#include "Core/Base/Bytes.h"

namespace sluice {

// XXH3, 64 bits. The seed ties bytes to their place, so that a misplaced block fails too.
uint64_t Checksum(ByteView bytes, uint64_t seed = 0);

// Spreads the bits of `x`. File formats depend on its values.
constexpr uint64_t Mix(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

// From the system's entropy; never zero.
uint64_t RandomId();

}  // namespace sluice
