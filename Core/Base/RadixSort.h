// A stable sort by whole-number keys, in time linear in the items.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <vector>

#include "Core/Base/Memory.h"

namespace sluice {

// Bits that all keys share cost nothing, so many particles in a few pages take a single pass.
template <class Item, class KeyOf>
void RadixSort(std::vector<Item>& items, const KeyOf& key_of) {
  constexpr uint64_t kDigitMask = (1 << 11) - 1;
  uint64_t unsorted_bits = 0;
  for (const Item& item : items) unsorted_bits |= key_of(item) ^ key_of(items.front());
  if (unsorted_bits == 0) return;
  std::vector<Item> sorted;
  ReserveHuge(sorted, items.size());
  sorted.resize(items.size());
  while (unsorted_bits != 0) {
    const int shift = std::countr_zero(unsorted_bits);
    const auto digit = [&](const Item& item) { return key_of(item) >> shift & kDigitMask; };
    std::array<size_t, kDigitMask + 1> places{};
    for (const Item& item : items) ++places[digit(item)];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), size_t{0});
    for (const Item& item : items) sorted[places[digit(item)]++] = item;
    items.swap(sorted);
    unsorted_bits &= ~(kDigitMask << shift);
  }
}

}  // namespace sluice
