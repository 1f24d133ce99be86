// What a value in the store is filed under.
#pragma once

#include <compare>
#include <cstdint>

#include "Core/Base/Hash.h"

namespace sluice {

// Keys sort by step, zone, array and page, so neighbours in space are neighbours in a file.
struct Key {
  uint32_t step = 0;
  uint32_t zone = 0;
  uint32_t array = 0;
  uint64_t page = 0;  // Its number in the zone; see PageLayout.

  // NOLINTNEXTLINE(modernize-use-nullptr): a false alarm on defaulted comparisons.
  auto operator<=>(const Key&) const = default;
};

// File formats depend on its values.
constexpr uint64_t HashOf(const Key& key) {
  return Mix(Mix(Mix(uint64_t{key.step} + 1) + (uint64_t{key.zone} << 32 | key.array)) + key.page);
}

}  // namespace sluice
