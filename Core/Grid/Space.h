// The space that particles move in: flat or the globe, with its units and its periods.
#pragma once

#include "Core/Grid/Globe.h"

namespace sluice {

// Positions are never wrapped while they are traced, so neighbours stay neighbours.
struct Space {
  bool is_globe = false;
  // Takes a stored velocity to coordinates, or degrees of arc, in a unit of time.
  Vec3 velocity_scale{1, 1, 1};
  double length_per_degree = 1;
  Vec3 period{};     // 0 on an axis that has none.
  Vec3 wrap_from{};  // Where the period that users see starts.

  [[nodiscard]] bool Wraps() const { return period != Vec3{}; }

  // How many periods past the one that users see. The upper end belongs to the next.
  [[nodiscard]] double Turns(const Vec3& point, int axis) const {
    return period[axis] > 0 ? std::floor((point[axis] - wrap_from[axis]) / period[axis]) : 0;
  }
  [[nodiscard]] Vec3 Wrapped(Vec3 point) const {
    for (int axis = 0; axis < 3; ++axis) point[axis] -= Turns(point, axis) * period[axis];
    return point;
  }

  // The shortest of the differences that mean the same.
  [[nodiscard]] double Nearest(double difference, int axis) const {
    if (period[axis] == 0) return difference;
    return difference - period[axis] * std::floor(difference / period[axis] + 0.5);
  }
  [[nodiscard]] Vec3 Nearest(const Vec3& difference) const {
    return {Nearest(difference[0], 0), Nearest(difference[1], 1), Nearest(difference[2], 2)};
  }

  // In true lengths; on the globe, east, north and up at `from`.
  [[nodiscard]] Vec3 Between(const Vec3& from, const Vec3& to) const {
    if (!is_globe) return to - from;
    const Vec3 arc = ArcBetween(from, to);
    return {arc[0] * length_per_degree, arc[1] * length_per_degree, arc[2]};
  }
  // The same between two points near `centre`, as seen from there.
  [[nodiscard]] Vec3 Span(const Vec3& centre, const Vec3& from, const Vec3& to) const {
    return is_globe ? Between(centre, to) - Between(centre, from) : to - from;
  }
  [[nodiscard]] double Distance(const Vec3& a, const Vec3& b) const { return Norm(Between(a, b)); }
};

}  // namespace sluice
