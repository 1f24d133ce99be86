// The curves that a streak surface is released from.
#pragma once

#include <vector>

#include "Core/Grid/Grid.h"

namespace sluice {

using Polyline = std::vector<Vec3>;

// One parameter runs along all the curves: it is a whole number at each of their points.
class SeedCurves {
 public:
  struct Curve {
    int64_t first = 0;  // The parameter of its first point.
    int64_t points = 0;
    bool closed = false;

    [[nodiscard]] int64_t Segments() const { return closed ? points : points - 1; }
  };

  // Lines that continue one another are joined, and repeated points and lines are dropped. A line
  // that ends where it starts is closed. Throws Error for a point that is not finite.
  explicit SeedCurves(std::vector<Polyline> lines);

  [[nodiscard]] const std::vector<Curve>& curves() const { return curves_; }
  [[nodiscard]] int64_t PointCount() const;

  [[nodiscard]] Vec3 PointAt(double parameter) const;
  // From 0 to 1 along its curve, by length.
  [[nodiscard]] double FractionAt(double parameter) const;
  // From one parameter to another close by, which may be across the seam of a closed curve.
  [[nodiscard]] double Gap(double from, double to) const;
  [[nodiscard]] double Middle(double a, double b) const;

 private:
  [[nodiscard]] const Curve& CurveAt(double parameter) const;

  std::vector<Curve> curves_;
  std::vector<Vec3> points_;  // A closed curve repeats its first.
  std::vector<double> fractions_;
};

}  // namespace sluice
