#include "Core/Grid/Footprint.h"

namespace sluice {
namespace {

constexpr std::array<std::array<int, 2>, 4> kEndsOfSides{{{0, 2}, {1, 3}, {0, 1}, {2, 3}}};

double NearestImage(double difference, double period) {
  return period > 0 ? difference - period * std::floor(difference / period + 0.5) : difference;
}

bool IsMeridianOrParallel(const Vec2& a, const Vec2& b) {
  return std::abs(a[1] - b[1]) < 1e-9 || std::abs(NearestImage(a[0] - b[0], 360)) < 1e-9;
}

Vec2 OnPolarMap(const Vec2& point, double pole) {
  const double radius = 90 - pole * point[1];
  return {radius * std::cos(point[0] * kRadiansPerDegree),
          radius * std::sin(point[0] * kRadiansPerDegree)};
}

}  // namespace

Footprint::Footprint(const std::array<Vec2, 4>& corners, bool on_globe, const Vec2& periods)
    : period(on_globe ? Vec2{360, 0} : periods), is_globe(on_globe) {
  if (is_globe && std::abs(corners[0][1] + corners[3][1]) > 2 * kPolarLatitude &&
      !std::ranges::all_of(kEndsOfSides, [&](const std::array<int, 2>& ends) {
        return IsMeridianOrParallel(corners[ends[0]], corners[ends[1]]);
      })) {
    pole = std::copysign(1.0, corners[0][1]);
  }
  std::array<Vec2, 4> on_map = corners;
  for (Vec2& corner : on_map) {
    if (pole != 0) {
      corner = OnPolarMap(corner, pole);
    } else if (is_globe) {
      corner[0] = corners[0][0] + NearestImage(corner[0] - corners[0][0], 360);
    }
  }
  for (const int axis : {0, 1}) {
    const double lower = on_map[1][axis] - on_map[0][axis];
    const double upper = on_map[3][axis] - on_map[2][axis];
    along_x[axis] = (lower + upper) / 2;
    twist[axis] = upper - lower;
    along_y[axis] = on_map[2][axis] - on_map[0][axis] + twist[axis] / 2;
    centre[axis] = on_map[0][axis] + (lower + along_y[axis]) / 2;
  }
  area = Cross(along_x, along_y);
}

Vec2 Footprint::OffsetOf(const Vec2& point) const {
  if (pole == 0) {
    return {NearestImage(point[0] - centre[0], period[0]),
            NearestImage(point[1] - centre[1], period[1])};
  }
  const Vec2 on_map = OnPolarMap(point, pole);
  return {on_map[0] - centre[0], on_map[1] - centre[1]};
}

// Each coordinate is the root of a quadratic, whose discriminant is the Jacobian squared.
Vec2 Footprint::LocalOf(const Vec2& offset) const {
  const double skew = Cross(offset, twist);
  const double first = Cross(offset, along_y);
  const double squared = (area - skew) * (area - skew) + 4 * Cross(along_x, twist) * first;
  if (!(squared > 0)) return {first / area, Cross(along_x, offset) / area};
  const double jacobian = std::copysign(std::sqrt(squared), area);
  return {2 * first / (area - skew + jacobian),
          2 * Cross(along_x, offset) / (area + skew + jacobian)};
}

Vec2 Footprint::PointAt(const Vec2& local, const Vec2& near) const {
  Vec2 point{};
  for (const int axis : {0, 1}) {
    point[axis] = centre[axis] + local[0] * along_x[axis] +
                  local[1] * (along_y[axis] + local[0] * twist[axis]);
  }
  if (pole != 0) {
    point = {std::atan2(point[1], point[0]) / kRadiansPerDegree,
             pole * (90 - std::hypot(point[0], point[1]))};
  }
  for (const int axis : {0, 1}) {
    if (period[axis] > 0)
      point[axis] += period[axis] * std::round((near[axis] - point[axis]) / period[axis]);
  }
  return point;
}

std::array<double, 4> Footprint::Beyond(const Vec2& offset) const {
  std::array<double, 4> beyond{};
  for (const int upper : {0, 1}) {
    const double half = upper - 0.5;
    const auto moved = [&](const Vec2& from, const Vec2& by, double share) {
      return Vec2{from[0] + share * by[0], from[1] + share * by[1]};
    };
    const double scale = 2 * half / area;
    beyond[upper] = scale * Cross(moved(offset, along_x, -half), moved(along_y, twist, half));
    beyond[2 + upper] = scale * Cross(moved(along_x, twist, half), moved(offset, along_y, -half));
  }
  return beyond;
}

double Footprint::AreaScaleAt(double latitude) const {
  if (pole == 0) return is_globe ? CosOfLatitude(latitude) : 1;
  const double from_pole = (90 - pole * latitude) * kRadiansPerDegree;
  return from_pole > 1e-9 ? std::sin(from_pole) / from_pole : 1;
}

Vec2 Footprint::OnGround(const Vec2& vector, const Vec2& point) const {
  const double scale = AreaScaleAt(point[1]);
  if (pole == 0) return {scale * vector[0], vector[1]};
  const double sine = std::sin(point[0] * kRadiansPerDegree);
  const double cosine = std::cos(point[0] * kRadiansPerDegree);
  return {scale * (cosine * vector[1] - sine * vector[0]),
          -pole * (cosine * vector[0] + sine * vector[1])};
}

std::array<double, 4> SideLengths(const std::array<Vec2, 4>& corners, bool on_globe) {
  std::array<double, 4> lengths{};
  for (int side = 0; side < 4; ++side) {
    const Vec2& a = corners[kEndsOfSides[side][0]];
    const Vec2& b = corners[kEndsOfSides[side][1]];
    Vec3 way{b[0] - a[0], b[1] - a[1], 0};
    if (on_globe && std::abs(a[1] + b[1]) > 2 * kPolarLatitude && !IsMeridianOrParallel(a, b)) {
      way = ArcBetween({a[0], a[1], 0}, {b[0], b[1], 0});
    } else if (on_globe) {
      way[0] = NearestImage(way[0], 360) * CosOfLatitude((a[1] + b[1]) / 2);
    }
    lengths[side] = Norm(way);
  }
  return lengths;
}

}  // namespace sluice
