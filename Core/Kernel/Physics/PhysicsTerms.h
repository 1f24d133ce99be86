// The physics of one field, in the terms of its grid.
#pragma once

#include "Core/Grid/GridBasis.h"
#include "Core/Grid/Space.h"
#include "Core/Kernel/Physics/PhysicsOptions.h"

namespace sluice {

struct PhysicsTerms {
  // Throws Error, naming the property, for physics that this space has no axis for.
  PhysicsTerms(const PhysicsOptions& options, const Space& space, const GridBasis& basis,
               const std::array<bool, 3>& is_flat, double seconds);

  // For a short length along one of the world's axes, given the cells in a move along each of the
  // grid's.
  [[nodiscard]] double CellsPerLength(int axis, const Vec3& cells_per_move) const {
    return Dot(Abs(Transposed(to_move)[axis]), cells_per_move);
  }

  PhysicsOptions options;
  std::array<bool, 3> is_flat;
  double seconds;   // In a unit of time.
  WallRule walls;   // Never kAuto.
  Matrix3 to_grid;  // Takes a vector in the world to the grid's axes, but for the flat ones.
  Matrix3 to_move;  // The same for a length on the ground, to a move. It leaves out a map's scale.
  Vec3 gravity;     // These two are along the grid's axes.
  Vec3 down;
  bool is_stepwise = false;     // The diffusivity array is constant in each cell.
  Vec3 drift_cells_per_move{};  // In the finest of the drifts' grids.
};

}  // namespace sluice
