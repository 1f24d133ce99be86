// Which variables are the velocity's components, and which way they point.
#pragma once

#include "Core/Sources/InPlace/Cf/Coordinate.h"

namespace sluice {

struct CfComponents {
  std::vector<std::string> horizontal;  // Two, or none if the files have no velocity.
  std::vector<std::string> vertical;    // Those that may be the third, the likeliest first.
};

// The components that the user has named, or else those found by standard name, or else by usual
// names. Throws Error.
CfComponents FindCfComponents(std::span<const CfFile> files, Interpretation& found);

// What the metadata says of the first two components. It is kAuto if it says nothing.
ComponentDirections DirectionsOf(const Variable& first, const Variable& second);

}  // namespace sluice
