#include "Core/Grid/Globe.h"

#include <algorithm>

namespace sluice {
namespace {

double Sin(double degrees) { return std::sin(degrees * kRadiansPerDegree); }
double Cos(double degrees) { return std::cos(degrees * kRadiansPerDegree); }

}  // namespace

Chart::Chart(const Vec3& origin)
    : origin_(origin),
      cosine_(CosOfLatitude(origin[1])),
      pole_(std::abs(origin[1]) > kPolarLatitude ? std::copysign(1.0, origin[1]) : 0) {}

Vec3 Chart::PointAt(const Vec3& offset) const {
  Vec3 point = origin_ + Vec3{offset[0] / cosine_, offset[1], offset[2]};
  if (pole_ != 0 && (offset[0] != 0 || offset[1] != 0)) {
    const double from_pole = 90 - pole_ * point[1];
    point[0] = origin_[0] + std::atan2(offset[0], from_pole) / kRadiansPerDegree;
    point[1] = pole_ * (90 - std::sqrt(offset[0] * offset[0] + from_pole * from_pole));
  } else if (std::abs(point[1]) > 90) {
    point = {point[0] + 180, std::copysign(180.0, point[1]) - point[1], point[2]};
  }
  return point;
}

Vec3 Chart::OffsetOf(const Vec3& point) const {
  const double from_pole = 90 - pole_ * point[1];
  return {from_pole * Sin(point[0] - origin_[0]),
          pole_ * (90 - from_pole * Cos(point[0] - origin_[0])) - origin_[1],
          point[2] - origin_[2]};
}

Vec3 Chart::Carry(const Vec3& point, const Vec3& vector) const {
  if (pole_ == 0) return {vector[0] * cosine_ / CosOfLatitude(point[1]), vector[1], vector[2]};
  const double from_pole = (90 - pole_ * point[1]) * kRadiansPerDegree;
  const double east = from_pole > 0 ? vector[0] * from_pole / std::sin(from_pole) : vector[0];
  const double sine = pole_ * Sin(point[0] - origin_[0]);
  const double cosine = Cos(point[0] - origin_[0]);
  return {cosine * east - sine * vector[1], sine * east + cosine * vector[1], vector[2]};
}

double LongitudeStretch(double latitude) {
  return 1 / std::max(CosOfLatitude(latitude), kLeastCosine);
}

Vec3 ArcBetween(const Vec3& from, const Vec3& to) {
  // Half angles keep the digits of short arcs.
  const double half_sine = Sin((to[0] - from[0]) / 2);
  const double bend = 2 * Cos(to[1]) * half_sine * half_sine;
  const double east = Cos(to[1]) * Sin(to[0] - from[0]);
  const double north = Sin(to[1] - from[1]) + Sin(from[1]) * bend;
  const double sine = std::hypot(east, north);
  const double arc =
      std::atan2(sine, Cos(to[1] - from[1]) - Cos(from[1]) * bend) / kRadiansPerDegree;
  if (sine == 0) return {arc, 0, to[2] - from[2]};
  return {arc * east / sine, arc * north / sine, to[2] - from[2]};
}

}  // namespace sluice
