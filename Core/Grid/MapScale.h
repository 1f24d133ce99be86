// How a map projection stretches the ground.
#pragma once

#include <functional>
#include <vector>

#include "Core/Grid/Vec3.h"

namespace sluice {

// A symmetric matrix that takes a short vector on the ground, given along the map's x and y, to the
// vector on the map. On a conformal map, xx and yy are the scale factor and xy is 0.
struct Stretch {
  double xx = 1;
  double yy = 1;
  double xy = 0;

  // Both leave z as it is.
  [[nodiscard]] Vec3 ToMap(const Vec3& v) const {
    return {xx * v[0] + xy * v[1], xy * v[0] + yy * v[1], v[2]};
  }
  [[nodiscard]] Vec3 ToGround(const Vec3& v) const {
    const double area = xx * yy - xy * xy;
    return {(yy * v[0] - xy * v[1]) / area, (xx * v[1] - xy * v[0]) / area, v[2]};
  }
};

// The stretch as a small table over x and y, which is interpolated by cubics. Being a function of
// position, it stays true of a field that is cut, resampled or stored. Thread-safe.
class MapScale {
 public:
  static constexpr int kMaxNodes = 129;  // On an axis.

  // No map: lengths are true.
  MapScale() = default;
  // From what numbers() gave. Throws Error if they are not such a table.
  explicit MapScale(std::vector<double> numbers);

  // Samples `stretch` in a rectangle, on as few nodes as reproduce it to `tolerance` of its size,
  // or else on kMaxNodes. Throws Error if a sample is not finite and positive.
  static MapScale Fit(const std::array<double, 4>& x_and_y_ranges,
                      const std::function<Stretch(double x, double y)>& stretch, double tolerance);

  bool operator==(const MapScale&) const = default;

  [[nodiscard]] bool empty() const { return numbers_.empty(); }
  // xmin, xmax, ymin, ymax and the nodes on an axis; then xx, yy and xy of each node, x fastest.
  [[nodiscard]] const std::vector<double>& numbers() const { return numbers_; }

  // Outside the rectangle, it gives the stretch at the nearest point within.
  [[nodiscard]] Stretch At(double x, double y) const;

 private:
  std::vector<double> numbers_;
};

}  // namespace sluice
