#include "Core/Sources/InPlace/Cf/FittedMap.h"

#include <set>

namespace sluice {
namespace {

constexpr int kHighestDegree = 20;
constexpr Figure kUnitSphere{1, 0};

// Solves the normal equations by Cholesky's method. Only their lower triangle is used.
std::vector<Vec3> SolveNormalEquations(std::vector<std::vector<double>> matrix,
                                       std::vector<Vec3> sums) {
  const size_t count = sums.size();
  for (size_t row = 0; row < count; ++row) {
    for (size_t column = 0; column <= row; ++column) {
      double rest = matrix[row][column];
      for (size_t at = 0; at < column; ++at) rest -= matrix[row][at] * matrix[column][at];
      matrix[row][column] = column < row ? rest / matrix[column][column] : std::sqrt(rest);
    }
    for (size_t at = 0; at < row; ++at) sums[row] = sums[row] - matrix[row][at] * sums[at];
    sums[row] = 1 / matrix[row][row] * sums[row];
  }
  for (size_t row = count; row-- > 0;) {
    for (size_t at = row + 1; at < count; ++at) sums[row] = sums[row] - matrix[at][row] * sums[at];
    sums[row] = 1 / matrix[row][row] * sums[row];
  }
  return sums;
}

// A sum of products of Chebyshev polynomials, which gives the vertical at x and y.
class SphereFit {
 public:
  // `most` bounds the degree in x and in y alone.
  SphereFit(std::span<const MapPoint> points, const std::array<double, 4>& ranges, int degree,
            const std::array<int, 2>& most)
      : ranges_(ranges) {
    for (int j = 0; j <= std::min(degree, most[1]); ++j) {
      for (int i = 0; i <= std::min(degree - j, most[0]); ++i) degrees_.push_back({i, j});
    }
    const size_t count = degrees_.size();
    std::vector matrix(count, std::vector<double>(count));
    std::vector<Vec3> sums(count);
    for (const MapPoint& point : points) {
      const std::vector<double> terms = TermsAt(point.x_y);
      const Vec3 vertical = kUnitSphere.PointAt(point.lon_lat);
      for (size_t row = 0; row < count; ++row) {
        sums[row] = sums[row] + terms[row] * vertical;
        for (size_t at = 0; at <= row; ++at) matrix[row][at] += terms[row] * terms[at];
      }
    }
    // This keeps a term small if missing points leave it open.
    for (size_t row = 1; row < count; ++row) matrix[row][row] += 1e-9;
    weights_ = SolveNormalEquations(std::move(matrix), std::move(sums));
    for (const MapPoint& point : points) {
      const Vec3 error = VerticalAt(point.x_y) - kUnitSphere.PointAt(point.lon_lat);
      misfit_ += Dot(error, error) / static_cast<double>(points.size());
    }
  }

  // The root of the mean square.
  [[nodiscard]] double MisfitMeters() const { return kEarthRadiusMeters * std::sqrt(misfit_); }

  Vec2 operator()(double x, double y) const {
    const Vec3 up = VerticalAt({x, y});
    return {std::atan2(up[1], up[0]) / kRadiansPerDegree,
            std::atan2(up[2], std::hypot(up[0], up[1])) / kRadiansPerDegree};
  }

 private:
  [[nodiscard]] std::vector<double> TermsAt(const Vec2& x_y) const {
    std::array<std::array<double, kHighestDegree + 1>, 2> along{};
    for (size_t axis = 0; axis < 2; ++axis) {
      const double low = ranges_[2 * axis];
      const double t = 2 * (x_y[axis] - low) / (ranges_[2 * axis + 1] - low) - 1;
      along[axis] = {1, t};
      for (int n = 2; n <= kHighestDegree; ++n)
        along[axis][n] = 2 * t * along[axis][n - 1] - along[axis][n - 2];
    }
    std::vector<double> terms;
    terms.reserve(degrees_.size());
    for (const auto& [i, j] : degrees_) terms.push_back(along[0][i] * along[1][j]);
    return terms;
  }

  [[nodiscard]] Vec3 VerticalAt(const Vec2& x_y) const {
    const std::vector<double> terms = TermsAt(x_y);
    Vec3 sum{};
    for (size_t at = 0; at < terms.size(); ++at) sum = sum + terms[at] * weights_[at];
    return sum;
  }

  std::array<double, 4> ranges_;
  std::vector<std::array<int, 2>> degrees_;
  std::vector<Vec3> weights_;
  double misfit_ = 0;
};

// Most maps are conformal, but only on the figure of the Earth that they were made for.
Figure LikelierFigure(GroundMap map, std::span<const MapPoint> points) {
  const auto distortion = [&](const Figure& figure) {
    map.figure = figure;
    double sum = 0;
    for (size_t at = 0; at < points.size(); at += points.size() / 50 + 1) {
      const Stretch stretch = map.JacobianAt(points[at].x_y[0], points[at].x_y[1]).stretch;
      sum += std::hypot(stretch.xx - stretch.yy, 2 * stretch.xy) / (stretch.xx + stretch.yy);
    }
    return sum;
  };
  return distortion(kWgs84) < distortion({}) / 4 ? kWgs84 : Figure();
}

}  // namespace

std::optional<GroundMap> FitMap(std::span<const MapPoint> points,
                                const std::array<double, 4>& ranges, double meters_per_unit,
                                double cell_meters) {
  std::array<int, 2> most{};
  for (const int axis : {0, 1}) {
    std::set<double> distinct;
    for (const MapPoint& point : points) distinct.insert(point.x_y[axis]);
    most[axis] = static_cast<int>(distinct.size()) - 1;
    if (most[axis] < 1) return std::nullopt;
  }
  const double width = std::max(ranges[1] - ranges[0], ranges[3] - ranges[2]);
  const double width_meters = width * meters_per_unit;
  // A longitude that is a float is up to two metres off.
  const double allowed_meters = std::max({2e-4 * width_meters, 0.05 * cell_meters, 2.0});
  SphereFit best(points, ranges, 2, most);
  for (const int degree : {4, 6, 8, 12, 16, kHighestDegree}) {
    if (best.MisfitMeters() < 1e-7 * width_meters) break;
    SphereFit finer(points, ranges, degree, most);
    // An error that a higher degree no longer lessens is rounding, which must not be fitted.
    if (best.MisfitMeters() < std::min(allowed_meters, 2 * finer.MisfitMeters())) break;
    if (finer.MisfitMeters() < best.MisfitMeters()) best = std::move(finer);
  }
  if (!(best.MisfitMeters() < allowed_meters)) return std::nullopt;
  GroundMap map{std::move(best), {}, meters_per_unit, 1e-4 * width};
  map.figure = LikelierFigure(map, points);
  return map;
}

}  // namespace sluice
