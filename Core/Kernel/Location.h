// The cell that a particle is in.
#pragma once

#include "Core/Base/Morton.h"

namespace sluice {

// On one straight grid the position says which cell it is, and this only that there is one. A mesh
// packs its own numbers into it: see MeshPlaces.
struct Location {
  // In place of a zone.
  static constexpr int32_t kUnknown = -1;  // A seed that has not been looked for yet.
  static constexpr int32_t kOutside = -2;
  static constexpr int32_t kMasked = -3;

  int32_t zone = kUnknown;
  std::array<int32_t, 3> cell{};

  bool operator==(const Location&) const = default;

  static Location Of(uint32_t zone, const Index3& cell) {
    return {static_cast<int32_t>(zone),
            {static_cast<int32_t>(cell[0]), static_cast<int32_t>(cell[1]),
             static_cast<int32_t>(cell[2])}};
  }
  [[nodiscard]] bool IsInCell() const { return zone >= 0; }
  [[nodiscard]] Index3 Index() const { return {cell[0], cell[1], cell[2]}; }
};

}  // namespace sluice
