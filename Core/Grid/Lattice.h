// A grid as tracers see it: three straight axes in the grid's own frame.
#pragma once

#include <span>

#include "Core/Grid/Grid.h"

namespace sluice {

// The frame is the world's, unless an image's direction matrix turns it.
class GridFrame {
 public:
  // Throws Error unless the direction matrix is a rotation or a reflection.
  explicit GridFrame(const Grid& grid);

  [[nodiscard]] bool turned() const { return turned_; }
  [[nodiscard]] Vec3 VectorToFrame(const Vec3& v) const { return Multiply(to_frame_, v); }
  [[nodiscard]] Vec3 VectorToWorld(const Vec3& v) const { return Multiply(to_world_, v); }
  [[nodiscard]] Vec3 PointToFrame(const Vec3& point) const;
  [[nodiscard]] Vec3 PointToWorld(const Vec3& point) const;

 private:
  bool turned_;
  Vec3 origin_;
  Matrix3 to_world_;
  Matrix3 to_frame_{};
};

// Where a coordinate lies on an axis. Outside the axis it is the end cell, and the weight goes on
// past 0 or 1, by at most a cell.
struct AxisPlace {
  int64_t cell = 0;
  double weight = 0;
  double cells_per_length = 0;  // Never negative; 0 on a flat axis.
};

// It may ascend or descend.
struct Axis {
  int64_t cells = 1;
  double low = 0;  // The ends, low <= high.
  double high = 0;
  double slack = 0;  // How far past an end is only rounding.

  // Even spacing: the index is (x - start) * cells_per_length, which is signed here.
  double start = 0;
  double cells_per_length = 0;
  // Uneven spacing, if not empty: the coordinates times `sign`, so that they ascend.
  std::vector<double> knots;
  double sign = 1;

  // The cell `hint` is tried first; it does not change the result.
  [[nodiscard]] AxisPlace Locate(double x, int64_t hint = 0) const;
};

class Lattice {
 public:
  // Throws Error for a grid that cannot be traced, such as one with a cell of no width.
  explicit Lattice(const Grid& grid);

  [[nodiscard]] const GridFrame& frame() const { return frame_; }
  [[nodiscard]] const Axis& axis(int axis) const { return axes_[axis]; }

  // Whether a point in the frame is inside. One that is outside by no more than the rounding of a
  // float is inside, and is moved onto the boundary.
  bool Admit(Vec3& point) const;

  // Moves a point in the world onto the plane or line of a flat grid.
  [[nodiscard]] Vec3 OntoFlatAxes(const Vec3& world_point) const;

  [[nodiscard]] Index3 CellOf(const Vec3& point) const;

 private:
  GridFrame frame_;
  std::array<Axis, 3> axes_;
  Vec3 seed_slack_{};
};

}  // namespace sluice
