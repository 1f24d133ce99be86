// Boxes in the world.
#pragma once

#include <optional>

#include "Core/Grid/Grid.h"

namespace sluice {

struct Bounds {
  Vec3 low{kInfinity, kInfinity, kInfinity};
  Vec3 high{-kInfinity, -kInfinity, -kInfinity};

  [[nodiscard]] Vec3 Size() const { return high - low; }
  [[nodiscard]] Vec3 Centre() const { return low + 0.5 * Size(); }

  void Include(const Bounds& other) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], other.low[axis]);
      high[axis] = std::max(high[axis], other.high[axis]);
    }
  }
  void Include(const Vec3& point) { Include(Bounds{point, point}); }
};

inline Bounds Blend(const Bounds& a, const Bounds& b, double weight) {
  return {a.low + weight * (b.low - a.low), a.high + weight * (b.high - a.high)};
}

inline bool Touch(const Bounds& a, const Bounds& b) {
  return Largest(a.low - b.high) <= 0 && Largest(b.low - a.high) <= 0;
}

// The axes on which a surface's bounds have no thickness but that of rounding.
std::array<bool, 3> FlatAxesOf(const Bounds& bounds);

// The grid must be an image or a rectilinear grid.
Bounds BoundsOf(const Grid& grid);

// From a user's six numbers, minimum and maximum for each axis. Nothing if all three are inverted,
// which means unset. Throws Error, naming the property, if only some are, or one is not finite.
std::optional<Bounds> ParseBounds(const double* six, const char* property);
// As ParseBounds, from a corner and the lengths from there, which is how a box widget gives them.
std::optional<Bounds> ParseBox(const double* position, const double* length);

}  // namespace sluice
