#include "FieldFilters/Polyhedron.h"

namespace sluice {

Polyhedron::Polyhedron(std::span<const Vec3> points, std::span<const int64_t> faces)
    : count_(points.size()) {
  constexpr double kLeastVolume = 1e-14;  // Of a cell whose size is about 1.
  for (const Vec3& point : points) centre_ = centre_ + (1.0 / static_cast<double>(count_)) * point;
  for (size_t at = 0; at < faces.size(); at += 1 + faces[at]) {
    const auto face = faces.subspan(at + 1, faces[at]);
    Vec3 middle{};
    for (const int64_t corner : face)
      middle = middle + (1.0 / static_cast<double>(face.size())) * (points[corner] - centre_);
    Vec3 normal{};
    for (size_t side = 0; side < face.size(); ++side) {
      const std::array edge{face[side], face[(side + 1) % face.size()]};
      const Vec3 a = points[edge[0]] - centre_;
      const Vec3 b = points[edge[1]] - centre_;
      normal = normal + Cross(a - middle, b - middle);
      const double volume = Dot(middle, Cross(a, b));
      if (std::abs(volume) < kLeastVolume) continue;
      const double scale = 1 / volume;
      parts_.push_back({face,
                        edge,
                        {scale * Cross(a, b), scale * Cross(b, middle), scale * Cross(middle, a)},
                        std::abs(volume)});
    }
    for (const int64_t corner : face) {
      if (Norm(normal) > 0)
        warp_ = std::max(warp_,
                         std::abs(Dot(normal, points[corner] - centre_ - middle)) / Norm(normal));
    }
  }
}

void Polyhedron::Spread(const Tetrahedron& part, const Vec3& shares, double centre,
                        std::span<double> weights) {
  for (double& weight : weights) weight += centre / static_cast<double>(weights.size());
  for (const int64_t corner : part.face)
    weights[corner] += shares[0] / static_cast<double>(part.face.size());
  weights[part.edge[0]] += shares[1];
  weights[part.edge[1]] += shares[2];
}

double Polyhedron::Weigh(const Vec3& place, std::span<double> weights) const {
  double least = kInfinity;
  for (const Tetrahedron& part : parts_) {
    Vec3 shares{};
    double outside = 0;
    for (int at = 0; at < 3; ++at) {
      shares[at] = Dot(part.slopes[at], place - centre_);
      outside = std::max(outside, -shares[at] / Norm(part.slopes[at]));
    }
    const double centre = 1 - shares[0] - shares[1] - shares[2];
    outside = std::max(outside, -centre / Norm(part.slopes[0] + part.slopes[1] + part.slopes[2]));
    if (outside >= least) continue;
    least = outside;
    std::ranges::fill(weights, 0);
    Spread(part, shares, centre, weights);
  }
  return least;
}

bool Polyhedron::Slopes(int corner, std::span<const double> values, std::span<Vec3> slopes) const {
  std::ranges::fill(slopes, Vec3{});
  std::vector<double> weights(count_);
  double volume = 0;
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::fill(weights, 0);
    volume = 0;
    for (const Tetrahedron& part : parts_) {
      if (corner >= 0 && part.edge[0] != corner && part.edge[1] != corner) continue;
      const Vec3 shares =
          part.volume * Vec3{part.slopes[0][axis], part.slopes[1][axis], part.slopes[2][axis]};
      Spread(part, shares, -shares[0] - shares[1] - shares[2], weights);
      volume += part.volume;
    }
    for (size_t at = 0; at < values.size() && volume > 0; ++at)
      slopes[at % slopes.size()][axis] += weights[at / slopes.size()] / volume * values[at];
  }
  return volume > 0;
}

}  // namespace sluice
