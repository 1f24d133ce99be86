// Motion on a sphere, between points of longitude, latitude and a third coordinate.
#pragma once

#include <numbers>

#include "Core/Grid/Vec3.h"

namespace sluice {

inline constexpr double kRadiansPerDegree = std::numbers::pi / 180;
inline constexpr double kEarthRadiusMeters = 6371e3;
inline constexpr double kMetersPerDegree = kEarthRadiusMeters * kRadiansPerDegree;

// Beyond this, longitude and latitude are too crooked to step or interpolate in.
inline constexpr double kPolarLatitude = 70;
inline constexpr double kLeastCosine = 0.1;  // See LongitudeStretch.

// The cosine's series in the square of an angle in degrees, from the highest power down. Up to a
// right angle, what it leaves out is less than rounding.
inline constexpr std::array<double, 11> kCosineSeries = [] {
  std::array<double, 11> terms{};
  double term = 1;
  for (int power = 0; power <= 10; ++power) {
    terms[10 - power] = term;
    term *= -kRadiansPerDegree * kRadiansPerDegree / ((2 * power + 1) * (2 * power + 2));
  }
  return terms;
}();

// It is never quite 0.
inline double CosOfLatitude(double degrees) {
  double sum = 0;
  for (const double term : kCosineSeries) sum = sum * (degrees * degrees) + term;
  return std::max(sum, 1e-16);
}

// The same longitude, within half a turn of `other`.
inline double NearLongitude(double longitude, double other) {
  return longitude - 360 * std::round((longitude - other) / 360);
}

// A map around one point, on which a step from there is integrated. Its axes are east and north at
// that point, in degrees of arc. Near a pole it is the azimuthal map about the pole, where motion
// across the pole is as smooth as any; elsewhere it is longitude and latitude, scaled.
class Chart {
 public:
  Chart() = default;
  explicit Chart(const Vec3& origin);

  // The point at `offset` on the map. Its longitude is within half a turn of the origin's, unless
  // the offset is larger.
  [[nodiscard]] Vec3 PointAt(const Vec3& offset) const;
  // Its inverse, on a polar map.
  [[nodiscard]] Vec3 OffsetOf(const Vec3& point) const;
  // Converts a vector at `point` from east and north components to components along the map's axes.
  [[nodiscard]] Vec3 Carry(const Vec3& point, const Vec3& vector) const;

 private:
  Vec3 origin_{};
  double cosine_ = 1;  // Of the origin's latitude.
  double pole_ = 0;    // 1 or -1 on a polar map.
};

// Degrees of longitude in a degree of arc, for counting cells. It is bounded, or the steps of a
// particle on its way over a pole would shrink for ever.
double LongitudeStretch(double latitude);

// East and north from one point to the other along the great circle, in degrees of arc, and the
// difference in the third coordinate.
Vec3 ArcBetween(const Vec3& from, const Vec3& to);

}  // namespace sluice
