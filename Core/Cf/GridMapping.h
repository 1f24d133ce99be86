// The projection that a file declares (CF conventions, section 5.6 and appendix F).
#pragma once

#include "Core/Cf/CfAxes.h"

namespace sluice {

struct GridMapping {
  std::string source;  // For messages, such as `the grid mapping "crs"`. Empty if there is none.
  // What it says, in each of the ways in which it does, for Projection. The surest is first.
  std::vector<std::string> definitions;
  std::string fault;  // Why there is no definition, as a clause.
};

// That of the Projection property, or else the variable's, or else the only one in its file.
// `meters_per_unit` is of x and y, in which a false easting is given.
GridMapping FindGridMapping(const Placement& grid, const CfAxes& axes, double meters_per_unit);

}  // namespace sluice
