// Morton (Z) order in three dimensions, 21 bits an axis, x in the lowest bit.
#pragma once

#include <array>
#include <cstdint>

namespace sluice {

using Index3 = std::array<int64_t, 3>;

inline constexpr int kMortonBits = 21;

constexpr uint64_t SpreadBits(uint64_t x) {
  x &= 0x1fffff;
  x = (x | x << 32) & 0x1f00000000ffff;
  x = (x | x << 16) & 0x1f0000ff0000ff;
  x = (x | x << 8) & 0x100f00f00f00f00f;
  x = (x | x << 4) & 0x10c30c30c30c30c3;
  return (x | x << 2) & 0x1249249249249249;
}

constexpr int64_t GatherBits(uint64_t x) {
  x &= 0x1249249249249249;
  x = (x | x >> 2) & 0x10c30c30c30c30c3;
  x = (x | x >> 4) & 0x100f00f00f00f00f;
  x = (x | x >> 8) & 0x1f0000ff0000ff;
  x = (x | x >> 16) & 0x1f00000000ffff;
  return static_cast<int64_t>((x | x >> 32) & 0x1fffff);
}

constexpr uint64_t MortonCode(const Index3& at) {
  return SpreadBits(at[0]) | SpreadBits(at[1]) << 1 | SpreadBits(at[2]) << 2;
}

constexpr Index3 MortonIndex(uint64_t code) {
  return {GatherBits(code), GatherBits(code >> 1), GatherBits(code >> 2)};
}

}  // namespace sluice
