// The projection that a file declares (CF conventions, section 5.6 and appendix F).
#pragma once

#include "Core/Sources/InPlace/Cf/CfAxes.h"

namespace sluice {

struct GridMapping {
  std::string source;  // For messages, such as `the grid mapping "crs"`. Empty if there is none.
  // Each form in which the file defines the projection, as text for Projection. The most reliable
  // is first.
  std::vector<std::string> definitions;
  std::string fault;  // Why there is no definition, as a clause.
};

// The mapping that the Projection property gives, or else the variable's, or else the only one in
// its file. `meters_per_unit` is the unit of x and y, in which a false easting is given.
GridMapping FindGridMapping(const Placement& grid, const CfAxes& axes, double meters_per_unit);

}  // namespace sluice
