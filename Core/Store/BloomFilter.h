// A Bloom filter with ten bits a key, which lets about 1% of absent keys through.
#pragma once

#include <cstdint>
#include <utility>

#include "Core/Base/Bytes.h"

namespace sluice {

class BloomFilter {
 public:
  static constexpr size_t BytesFor(size_t keys) { return (keys * 10 + 63) / 64 * 8; }

  // `bits` is not empty: zeros for a new filter, or those of a stored one.
  explicit BloomFilter(Bytes bits) : bits_(std::move(bits)) {}

  [[nodiscard]] ByteView bits() const { return bits_; }
  [[nodiscard]] int64_t Charge() const { return 256 + std::ssize(bits_); }

  void Add(uint64_t hash) {
    for (uint64_t probe = 0; probe < kProbes; ++probe) {
      const uint64_t bit = BitOf(hash, probe);
      bits_[bit / 8] |= std::byte{1} << (bit % 8);
    }
  }

  [[nodiscard]] bool MayHold(uint64_t hash) const {
    for (uint64_t probe = 0; probe < kProbes; ++probe) {
      const uint64_t bit = BitOf(hash, probe);
      if ((bits_[bit / 8] & std::byte{1} << (bit % 8)) == std::byte{0}) return false;
    }
    return true;
  }

 private:
  static constexpr uint64_t kProbes = 7;

  [[nodiscard]] uint64_t BitOf(uint64_t hash, uint64_t probe) const {
    const uint64_t point = (hash + probe * (hash >> 32)) & 0xffffffff;
    return point * bits_.size() * 8 >> 32;
  }

  Bytes bits_;
};

}  // namespace sluice
