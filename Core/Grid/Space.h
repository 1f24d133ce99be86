// The space that particles move in: flat or the globe, with its units and its periods.
#pragma once

#include <optional>

#include "Core/Grid/Globe.h"
#include "Core/Grid/MapScale.h"

namespace sluice {

// A sea's top level lies a little below its surface. Between the two, the water moves as the top
// level does, and no particle rises through the surface.
struct SeaSurface {
  double top_level = 0;
  double height = 0;
};

// Positions are never wrapped while they are traced, so neighbours stay neighbours.
struct Space {
  bool is_globe = false;
  // Converts a stored velocity to coordinates, or degrees of arc, per unit of time.
  Vec3 velocity_scale{1, 1, 1};
  double length_per_degree = 1;
  Vec3 period{};                  // 0 on an axis that has none.
  Vec3 wrap_from{};               // Where the period that users see starts.
  double length_per_z = 1;        // In the unit of horizontal lengths; 0 for a pressure.
  const MapScale* map = nullptr;  // Of a projection, or of an ellipsoid on the globe. Not owned.
  bool is_sea = false;            // If so, the sea's surface may stop a particle from rising.
  std::optional<SeaSurface> sea;  // Not for a layered grid, whose top level moves.

  // Whether a difference of coordinates is a true length.
  [[nodiscard]] bool IsEuclidean() const {
    return !is_globe && map == nullptr && length_per_z == 1;
  }
  // The point at which a particle's velocity is sampled.
  [[nodiscard]] Vec3 AtOrBelowTopLevel(Vec3 point) const {
    if (sea) point[2] = std::min(point[2], sea->top_level);
    return point;
  }

  [[nodiscard]] bool Wraps() const { return period != Vec3{}; }

  // How many periods the point lies past the one that users see. A period's upper end belongs to
  // the next.
  [[nodiscard]] double Turns(const Vec3& point, int axis) const {
    return period[axis] > 0 ? std::floor((point[axis] - wrap_from[axis]) / period[axis]) : 0;
  }
  [[nodiscard]] Vec3 Wrapped(Vec3 point) const {
    for (int axis = 0; axis < 3; ++axis) point[axis] -= Turns(point, axis) * period[axis];
    return point;
  }

  // The shortest difference that is equal to `difference` modulo the period.
  [[nodiscard]] double Nearest(double difference, int axis) const {
    if (period[axis] == 0) return difference;
    return difference - period[axis] * std::floor(difference / period[axis] + 0.5);
  }
  [[nodiscard]] Vec3 Nearest(const Vec3& difference) const {
    return {Nearest(difference[0], 0), Nearest(difference[1], 1), Nearest(difference[2], 2)};
  }

  // The vector between two points in true lengths. On the globe it is east, north and up at `from`.
  [[nodiscard]] Vec3 Between(const Vec3& from, const Vec3& to) const {
    const Vec3 difference =
        is_globe ? Scaled(ArcBetween(from, to), {length_per_degree, length_per_degree, 1})
                 : to - from;
    return OnGround(0.5 * (from + to), difference);
  }
  // As Between, for two points near `centre`, in the directions at `centre`.
  [[nodiscard]] Vec3 Span(const Vec3& centre, const Vec3& from, const Vec3& to) const {
    return is_globe ? Between(centre, to) - Between(centre, from) : OnGround(centre, to - from);
  }
  // Converts a short vector on the map near `point` to true lengths.
  [[nodiscard]] Vec3 OnGround(const Vec3& point, Vec3 difference) const {
    difference[2] *= length_per_z;
    return map != nullptr ? map->At(point[0], point[1]).ToGround(difference) : difference;
  }
  [[nodiscard]] double Distance(const Vec3& a, const Vec3& b) const { return Norm(Between(a, b)); }
};

}  // namespace sluice
