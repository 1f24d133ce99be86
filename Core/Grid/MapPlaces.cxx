#include "Core/Grid/MapPlaces.h"

#include "Core/Grid/Globe.h"

namespace sluice {
namespace {

Vec3 DirectionOfPlace(const Vec2& lon_lat) {
  const double lon = lon_lat[0] * kRadiansPerDegree;
  const double lat = lon_lat[1] * kRadiansPerDegree;
  return {std::cos(lat) * std::cos(lon), std::cos(lat) * std::sin(lon), std::sin(lat)};
}

}  // namespace

MapPlaces MapPlaces::Fit(const std::array<double, 4>& x_and_y_ranges,
                         const std::function<Vec2(double, double)>& lon_lat) {
  constexpr double kTolerance = 2e-8;  // A tenth of a metre.
  return MapPlaces(MapTable::Fit(
      x_and_y_ranges, [&](double x, double y) { return DirectionOfPlace(lon_lat(x, y)); },
      kTolerance));
}

Vec2 MapPlaces::Within(const Vec2& place) const {
  const std::vector<double>& sides = numbers();
  return {std::max(sides[0], std::min(place[0], sides[1])),
          std::max(sides[2], std::min(place[1], sides[3]))};
}

Vec2 MapPlaces::LonLatAt(double x, double y) const {
  const Vec2 near = Within({x, y});
  const double size = numbers()[1] - numbers()[0] + numbers()[3] - numbers()[2];
  if (!(std::hypot(x - near[0], y - near[1]) <= 1e-5 * size)) return {kNaN, kNaN};
  const Vec3 up = ValuesAt(x, y);
  return {std::atan2(up[1], up[0]) / kRadiansPerDegree,
          std::atan2(up[2], std::hypot(up[0], up[1])) / kRadiansPerDegree};
}

// Gauss-Newton, from the nearest of a few places.
Vec2 MapPlaces::PlaceOf(const Vec2& lon_lat) const {
  constexpr int kStarts = 6;
  constexpr int kMostSteps = 30;
  const std::vector<double>& sides = numbers();
  const Vec3 wanted = DirectionOfPlace(lon_lat);
  Vec2 place{kNaN, kNaN};
  double least = kInfinity;
  for (int row = 0; row < kStarts; ++row) {
    for (int column = 0; column < kStarts; ++column) {
      const Vec2 start{std::lerp(sides[0], sides[1], (column + 0.5) / kStarts),
                       std::lerp(sides[2], sides[3], (row + 0.5) / kStarts)};
      const double distance = Norm(ValuesAt(start[0], start[1]) - wanted);
      if (distance < least) std::tie(least, place) = std::tie(distance, start);
    }
  }
  for (int step = 0; step < kMostSteps && std::isfinite(place[0] + place[1]); ++step) {
    const auto [x, y] = Within(place);
    const double dx = std::copysign(1e-6 * (sides[1] - sides[0]), sides[0] + sides[1] - 2 * x);
    const double dy = std::copysign(1e-6 * (sides[3] - sides[2]), sides[2] + sides[3] - 2 * y);
    const Vec3 here = ValuesAt(x, y);
    const Vec3 a = ValuesAt(x + dx, y) - here;
    const Vec3 b = ValuesAt(x, y + dy) - here;
    const Vec3 normal = Cross(a, b);
    const double along_x = Dot(Cross(wanted - here, b), normal) / Dot(normal, normal);
    const double along_y = Dot(Cross(a, wanted - here), normal) / Dot(normal, normal);
    place = {x + along_x * dx, y + along_y * dy};
    if (std::hypot(along_x, along_y) < 1e-4) break;
  }
  return place;
}

}  // namespace sluice
