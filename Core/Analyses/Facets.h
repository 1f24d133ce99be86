// The surfaces that users give as boundaries and regions.
#pragma once

#include <string>
#include <vector>

#include "Core/Grid/Bounds.h"

namespace sluice {

// A triangle in the world, or a line, whose last two corners are the same.
struct Facet {
  std::array<Vec3, 3> corners{};
  double warp = 0;  // How far the polygon that it is part of is from being flat.

  [[nodiscard]] bool IsLine() const { return corners[1] == corners[2]; }
  [[nodiscard]] Bounds Extent() const {
    Bounds bounds;
    for (const Vec3& corner : corners) bounds.Include(corner);
    return bounds;
  }
};

// One named surface. Every rank has all of its facets.
struct FacetBlock {
  std::string name;
  std::vector<Facet> facets;
};

}  // namespace sluice
