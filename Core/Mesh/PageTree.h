// Finds the pages of a mesh that are near a point.
#pragma once

#include "Core/Mesh/CellPage.h"
#include "Core/Mesh/MeshIndex.h"

namespace sluice {

// Pages with close numbers are close in space, so a node is simply the bounds of a run of pages.
class PageTree {
 public:
  // Of the same pages at two time steps. It holds them at any time between.
  PageTree(const MeshIndex& first, const MeshIndex& second);

  // The first page from `from` on whose traced cells may touch the box, or else kNoPage.
  [[nodiscard]] uint32_t Next(const Bounds& box, uint32_t from) const;
  [[nodiscard]] Bounds BoundsOf(uint32_t page) const;

 private:
  static constexpr int kBitsPerLevel = 2;

  std::vector<std::vector<FloatBounds>> levels_;  // The pages first.
};

}  // namespace sluice
