// The grid that a variable is on, and what its coordinates mean.
#pragma once

#include "Core/Cf/CfAxes.h"

namespace sluice {

// What z is, for a velocity along it.
struct VerticalAxis {
  Dimension dimension = kPureNumber;
  bool grows_upward = true;
};

// Adds the zone, any array of its points, and its conventions but for those of time. As in
// ParaView's reader, z is minus the file's coordinate if that is positive downward. Units that
// cannot be used throw Error only if `has_velocity`.
VerticalAxis AddCfGrid(const Placement& grid, const AxisRoles& roles, bool has_formula,
                       bool has_velocity, Interpretation& found);

}  // namespace sluice
