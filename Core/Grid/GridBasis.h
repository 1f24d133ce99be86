// The coordinates in which particles are traced.
#pragma once

#include "Core/Grid/Grid.h"

namespace sluice {

// Grid coordinates are the world's, unless an image's direction matrix turns them.
class GridBasis {
 public:
  // Throws Error unless the direction matrix is a rotation or a reflection.
  explicit GridBasis(const Grid& grid);

  [[nodiscard]] bool turned() const { return turned_; }
  [[nodiscard]] const Matrix3& to_world() const { return to_world_; }
  [[nodiscard]] Vec3 VectorToGrid(const Vec3& v) const { return Multiply(to_grid_, v); }
  [[nodiscard]] Vec3 VectorToWorld(const Vec3& v) const { return Multiply(to_world_, v); }
  [[nodiscard]] Vec3 PointToGrid(const Vec3& point) const;
  [[nodiscard]] Vec3 PointToWorld(const Vec3& point) const;

 private:
  bool turned_;
  Vec3 origin_;
  Matrix3 to_world_;
  Matrix3 to_grid_{};
};

}  // namespace sluice
