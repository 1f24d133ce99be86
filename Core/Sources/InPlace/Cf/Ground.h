// Directions and lengths on the Earth's surface, and how a map changes them.
#pragma once

#include "Core/Grid/Globe.h"
#include "Core/Grid/MapScale.h"
#include "Core/Sources/InPlace/Cf/Planes.h"

namespace sluice {

// By rows.
using Matrix2 = std::array<double, 4>;

inline constexpr Matrix2 kNoTurn{1, 0, 0, 1};
inline constexpr Matrix2 kUnknownTurn{kNaN, kNaN, kNaN, kNaN};

Matrix2 Product(const Matrix2& a, const Matrix2& b);
Matrix2 WithUnitColumns(const Matrix2& matrix);

// The Earth as an ellipsoid. By default it is the tracers' sphere.
struct Figure {
  double radius_meters = kEarthRadiusMeters;  // At the equator.
  double eccentricity_squared = 0;

  bool operator==(const Figure&) const = default;

  // In metres from the centre.
  [[nodiscard]] Vec3 PointAt(const Vec2& lon_lat) const;
  // From the ground to the tracers' sphere, at the same longitude and latitude.
  [[nodiscard]] Stretch ToSphereAt(double latitude) const;
};

inline constexpr Figure kWgs84{6378137, 0.0066943799901413165};

// A matrix whose columns are the east and north components of two vectors at that place.
Matrix2 EastAndNorthOf(const Vec3& first, const Vec3& second, const Vec2& lon_lat);

// What a map does to the ground at one point. It takes a vector to the east and north to
// stretch * from_east_north times that vector, which is the polar decomposition of its Jacobian.
struct MapJacobian {
  Stretch stretch;
  Matrix2 from_east_north = kNoTurn;
  Matrix2 axes = kNoTurn;  // Its columns are the directions of x and y, to the east and north.
};

// A map of the Earth. It is thread-safe.
struct GroundMap {
  std::function<Vec2(double x, double y)> lon_lat;  // NaN off the Earth.
  Figure figure;
  double meters_per_unit = 1;  // Of x and y.
  double step = 1;             // A distance in x and y over which the map is as good as linear.

  // NaN off the Earth.
  [[nodiscard]] MapJacobian JacobianAt(double x, double y) const;
};

}  // namespace sluice
