// Which variables are the velocity, and what brings them to SI units along the grid's axes.
#pragma once

#include "Core/Cf/CfGrid.h"

namespace sluice {

// The user's, or else by standard name, or else by usual names. Empty if there is none. Throws
// Error.
std::vector<std::string> FindCfVelocity(std::span<const CfFile> files, Interpretation& found);

// The components are on the grid of `found`, and among its arrays. Throws Error, naming the
// variable and the property to set.
void AddCfVelocity(std::vector<Placement> components, const VerticalAxis& vertical,
                   Interpretation& found);

}  // namespace sluice
