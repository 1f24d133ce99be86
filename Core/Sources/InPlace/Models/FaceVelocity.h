// Gathers the velocities on each cell's faces into one array. See Staggering.h.
#pragma once

#include "Core/Sources/InPlace/Models/ModelLevels.h"

namespace sluice {

struct FaceInputs {
  std::array<LazyArray, 2> components;  // In m/s, from the first cell's lower face or corner on.
  std::optional<LazyArray> rising;
  // 1 for a cell with water, 0 for land and NaN beyond the files, from the cell before the first
  // on.
  std::optional<LazyArray> wet;
  std::optional<LazyArray> present;  // NaN for the cells that a nest does not cover.
  bool is_b_grid = false;
  bool zero_is_land = false;
};

LazyArray FaceVelocities(const FaceInputs& inputs, const CellColumns& columns);

// A model that starts from rest has nothing but zeros at its first step. That step then gets the
// coasts of the second, and keeps any velocity that it does have.
LazyArray StartingFromRest(LazyArray faces);

struct VectorInputs {
  LazyArray faces;
  double meters_per_unit = 1;  // Of x and y.
  // The levels, if the vertical velocity is relative to them and they are not flat.
  std::optional<LazyArray> heights;
};

// The vector at each cell's centre: along x, y and z, or to the east, north and up.
LazyArray CentreVectors(const VectorInputs& inputs, const CellColumns& columns);

}  // namespace sluice
