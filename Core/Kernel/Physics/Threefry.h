// Threefry-4x32, the counter-based generator of Salmon et al. (2011). conda-forge has no library of
// it.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace sluice {

using FourWords = std::array<uint32_t, 4>;

// It is always inlined and unrolled, so that a loop over counters is vectorized.
template <int kRounds>
[[gnu::always_inline]] inline FourWords Threefry(FourWords words, const FourWords& key) {
  constexpr std::array<std::array<int, 2>, 8> kTurns{
      {{10, 26}, {11, 21}, {13, 27}, {23, 5}, {6, 20}, {17, 11}, {25, 10}, {18, 20}}};
  const std::array keys{key[0], key[1], key[2], key[3],
                        0x1bd11bdaU ^ key[0] ^ key[1] ^ key[2] ^ key[3]};
#pragma GCC unroll 32
  for (int round = 0; round <= kRounds; ++round) {
    if (round % 4 == 0) {
#pragma GCC unroll 4
      for (int at = 0; at < 4; ++at) words[at] += keys[(round / 4 + at) % 5];
      words[3] += round / 4;
    }
    if (round == kRounds) break;
    uint32_t& first = words[round % 2 == 0 ? 1 : 3];
    uint32_t& second = words[round % 2 == 0 ? 3 : 1];
    words[0] += first;
    first = std::rotl(first, kTurns[round % 8][0]) ^ words[0];
    words[2] += second;
    second = std::rotl(second, kTurns[round % 8][1]) ^ words[2];
  }
  return words;
}

}  // namespace sluice
