// Where a variable's values are.
#pragma once

#include "Core/Sources/InPlace/Cf/Coordinate.h"

namespace sluice {

struct CfAxis {
  std::string dimension;  // Empty if the variable has no such dimension.
  int64_t size = 1;
  Coordinate coordinate;
};

using CoordinatePair = std::array<Coordinate, 2>;

// The one level of a variable that has no others.
struct Level {
  Coordinate coordinate;
  double value = 0;

  // Such as `"lev" = 850 hPa`.
  [[nodiscard]] std::string Describe() const;
};

// The files must outlive it.
struct Placement {
  const CfFile* file = nullptr;
  const Variable* variable = nullptr;
  AxisMap map;
  std::array<CfAxis, 3> axes;

  // Auxiliary coordinates, where there are any beside those of the axes.
  CoordinatePair lon_lat;
  CoordinatePair x_y;  // Lengths, on a curvilinear grid.
  Coordinate heights;  // Heights, depths or pressures that vary along x or y.
  std::optional<Level> level;

  [[nodiscard]] std::string Name() const { return file->Name(*variable); }
  [[nodiscard]] int64_t Records() const { return map.time < 0 ? 1 : variable->shape[map.time]; }
  [[nodiscard]] Index3 Points() const { return {axes[0].size, axes[1].size, axes[2].size}; }

  // A variable that varies along x and y, at the first index of any dimension that is not fixed.
  [[nodiscard]] LazyArray PlaneOf(const Coordinate& other) const;
  // Two such variables as one array of doubles. Throws Error if they change with time.
  [[nodiscard]] LazyArray PlaneOf(const CoordinatePair& pair) const;
};

// With `may_be_constant`, `other` need not have all the grid's axes.
bool IsOnGridOf(const Placement& grid, const Placement& other, bool may_be_constant = false);

// False only if each variable has a single level, and the two levels differ.
bool AreAtOneLevel(const Placement& a, const Placement& b);

}  // namespace sluice
