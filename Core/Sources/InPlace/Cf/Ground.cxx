#include "Core/Sources/InPlace/Cf/Ground.h"

namespace sluice {

Matrix2 Product(const Matrix2& a, const Matrix2& b) {
  return {a[0] * b[0] + a[1] * b[2], a[0] * b[1] + a[1] * b[3], a[2] * b[0] + a[3] * b[2],
          a[2] * b[1] + a[3] * b[3]};
}

Matrix2 WithUnitColumns(const Matrix2& matrix) {
  const double first = std::hypot(matrix[0], matrix[2]);
  const double second = std::hypot(matrix[1], matrix[3]);
  return {matrix[0] / first, matrix[1] / second, matrix[2] / first, matrix[3] / second};
}

Vec3 Figure::PointAt(const Vec2& lon_lat) const {
  const double longitude = lon_lat[0] * kRadiansPerDegree;
  const double sine = std::sin(lon_lat[1] * kRadiansPerDegree);
  const double normal = radius_meters / std::sqrt(1 - eccentricity_squared * sine * sine);
  const double from_axis = normal * std::cos(lon_lat[1] * kRadiansPerDegree);
  return {from_axis * std::cos(longitude), from_axis * std::sin(longitude),
          normal * (1 - eccentricity_squared) * sine};
}

Stretch Figure::ToSphereAt(double latitude) const {
  const double sine = std::sin(latitude * kRadiansPerDegree);
  const double flattened = 1 - eccentricity_squared * sine * sine;
  const double along_parallel = kEarthRadiusMeters * std::sqrt(flattened) / radius_meters;
  return {along_parallel, along_parallel * flattened / (1 - eccentricity_squared), 0};
}

Matrix2 EastAndNorthOf(const Vec3& first, const Vec3& second, const Vec2& lon_lat) {
  const double longitude = lon_lat[0] * kRadiansPerDegree;
  const double latitude = lon_lat[1] * kRadiansPerDegree;
  const Vec3 east{-std::sin(longitude), std::cos(longitude), 0};
  const Vec3 north{-std::sin(latitude) * east[1], std::sin(latitude) * east[0], std::cos(latitude)};
  return {Dot(first, east), Dot(second, east), Dot(first, north), Dot(second, north)};
}

// Differences are taken in space, where neither a pole nor the date line is special.
MapJacobian GroundMap::JacobianAt(double x, double y) const {
  const auto tangent = [&](double dx, double dy) {
    return 1 / (2 * step * meters_per_unit) *
           (figure.PointAt(lon_lat(x + dx, y + dy)) - figure.PointAt(lon_lat(x - dx, y - dy)));
  };
  const Matrix2 to_ground = EastAndNorthOf(tangent(step, 0), tangent(0, step), lon_lat(x, y));
  // The stretch is the inverse square root of the metric, which has a closed form in the plane.
  const double xx = to_ground[0] * to_ground[0] + to_ground[2] * to_ground[2];
  const double yy = to_ground[1] * to_ground[1] + to_ground[3] * to_ground[3];
  const double xy = to_ground[0] * to_ground[1] + to_ground[2] * to_ground[3];
  const double area = std::abs(to_ground[0] * to_ground[3] - to_ground[1] * to_ground[2]);
  const double scale = 1 / (area * std::sqrt(xx + yy + 2 * area));
  const Stretch stretch{(yy + area) * scale, (xx + area) * scale, -xy * scale};
  const Matrix2 back = Product(to_ground, {stretch.xx, stretch.xy, stretch.xy, stretch.yy});
  return {stretch, {back[0], back[2], back[1], back[3]}, WithUnitColumns(to_ground)};
}

}  // namespace sluice
