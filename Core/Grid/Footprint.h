// The ground that one column of cells stands on: a quadrilateral with straight sides on a map.
#pragma once

#include "Core/Grid/Globe.h"

namespace sluice {

constexpr double Cross(const Vec2& a, const Vec2& b) { return a[0] * b[1] - a[1] * b[0]; }

// On the globe the map is longitude and latitude, or near a pole the azimuthal map about it, unless
// the sides are meridians and parallels. Local coordinates run from -1/2 to 1/2. Corners are
// numbered with the first index fastest, and sides as the lower and upper along each index in turn.
struct Footprint {
  Footprint() = default;
  // `periods` are 0 along an axis that has none.
  Footprint(const std::array<Vec2, 4>& corners, bool on_globe, const Vec2& periods);

  // On the map, from the centre to the nearest image of a point.
  [[nodiscard]] Vec2 OffsetOf(const Vec2& point) const;
  [[nodiscard]] Vec2 LocalOf(const Vec2& offset) const;
  // The point at `local`. Of its periodic images, it gives the one nearest to `near`.
  [[nodiscard]] Vec2 PointAt(const Vec2& local, const Vec2& near) const;
  // How far the offset lies beyond each side, in cells. This is linear in the offset.
  [[nodiscard]] std::array<double, 4> Beyond(const Vec2& offset) const;

  // The true size of a small area, over its size on the map.
  [[nodiscard]] double AreaScaleAt(double latitude) const;
  // From a vector on the map to one along x and y, or on the globe to the east and north.
  [[nodiscard]] Vec2 OnGround(const Vec2& vector, const Vec2& point) const;

  // A point is at centre + x along_x + y along_y + x y twist.
  Vec2 centre{};
  Vec2 along_x{};
  Vec2 along_y{};
  Vec2 twist{};
  double area = 0;  // On the map; negative if the indices are left-handed.
  Vec2 period{};
  double pole = 0;  // 1 or -1 on a polar map.
  bool is_globe = false;
};

// The true lengths of the sides, in degrees of arc on the globe. Two cells agree on the one between
// them, whatever their maps.
std::array<double, 4> SideLengths(const std::array<Vec2, 4>& corners, bool on_globe);

}  // namespace sluice
