// How a map projection stretches the ground.
#pragma once

#include "Core/Grid/MapTable.h"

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

// The stretch over x and y: xx, yy and xy at each node.
class MapScale : public MapTable {
 public:
  // No map: lengths are true.
  MapScale() = default;
  // From what numbers() gave. Throws Error if they are not such a table.
  explicit MapScale(std::vector<double> given);

  // As MapTable::Fit. Throws Error if a sample is not finite and positive.
  static MapScale Fit(const std::array<double, 4>& x_and_y_ranges,
                      const std::function<Stretch(double x, double y)>& stretch, double tolerance);

  // Outside the rectangle, it gives the stretch at the nearest point within.
  [[nodiscard]] Stretch At(double x, double y) const;
};

}  // namespace sluice
