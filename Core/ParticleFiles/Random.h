// Seeded random numbers, the same on every machine. File formats depend on their values.
#pragma once

#include <bit>

#include "Core/Base/Hash.h"

namespace sluice {

// (a * b + plus) / divisor, rounded down, with no overflow on the way. None may be negative.
inline int64_t MultiplyDivide(int64_t a, int64_t b, int64_t divisor, int64_t plus = 0) {
  return static_cast<int64_t>((__int128_t{a} * b + plus) / divisor);
}

// Number `index` of the seed's sequence.
constexpr uint64_t RandomAt(uint64_t seed, uint64_t index) {
  return Mix(seed + (index + 1) * 0x9e3779b97f4a7c15);
}

inline int64_t RandomBelow(int64_t limit, uint64_t seed, uint64_t index) {
  return static_cast<int64_t>(__uint128_t{RandomAt(seed, index)} * limit >> 64);
}

// A permutation of [0, size) that needs no table: a Feistel network, repeated until its result is
// in range, and then a rotation that makes every place equally likely even for small sizes.
class Shuffle {
 public:
  Shuffle(uint32_t size, uint64_t seed)
      : size_(size),
        half_bits_((static_cast<int>(std::bit_width(size - 1)) + 1) / 2),
        seed_(seed),
        rotation_(RandomBelow(size, seed, 0)) {}

  [[nodiscard]] uint32_t operator()(uint64_t at) const {
    const uint64_t mask = (uint64_t{1} << half_bits_) - 1;
    do {
      for (uint64_t round = 1; round <= 4; ++round) {
        const uint64_t low = at & mask;
        at = low << half_bits_ | ((at >> half_bits_ ^ RandomAt(seed_, round << 32 | low)) & mask);
      }
    } while (at >= size_);
    return static_cast<uint32_t>(at + rotation_ - (at + rotation_ < size_ ? 0 : size_));
  }

 private:
  uint64_t size_;
  int half_bits_;
  uint64_t seed_;
  uint64_t rotation_;
};

}  // namespace sluice
