// What a grid's x and y are, and which way its axes point.
#pragma once

#include "Core/Sources/InPlace/Cf/CfAxes.h"
#include "Core/Sources/InPlace/Cf/Longitudes.h"

namespace sluice {

struct Horizontal {
  ColumnOrder columns;

  // Planes of matrices, by rows, that take two components to the output's own x and y. They are NaN
  // where a point has no place. One that is absent changes nothing.
  std::optional<LazyArray> from_grid_axes;
  std::optional<LazyArray> from_east_north;

  std::string way_to_east;  // If nothing says which way east is, the property that would.
  bool is_turned = false;   // Its axes are not east and north everywhere.
  // The files give the angle of the axes, as models do whose components are along them.
  bool has_angle = false;
  // From components along x and y, where those are lengths and the grid's own axes are curved.
  std::optional<LazyArray> from_x_y;
};

// Adds the zone, any array of its points, and the conventions of x and y. Anything that would make
// tracing wrong is recorded with Interpretation::Refuse. Throws Error for a property that cannot be
// followed.
Horizontal AddHorizontal(const Placement& grid, const CfAxes& axes, std::vector<double> z,
                         Interpretation& found);

}  // namespace sluice
