// Makes Velocity of its components: the speed on the ground, in SI units, along the output's axes.
#pragma once

#include "Core/Sources/InPlace/Cf/CfHorizontal.h"

namespace sluice {

// What z is, for a velocity along it.
struct VerticalAxis {
  std::string name;
  std::optional<Dimension> dimension;  // Nothing for an index, or for units that are not known.
  bool grows_upward = true;
};

// The variables are on the grid of `found`, and among its arrays.
struct PlacedComponents {
  std::array<Placement, 2> horizontal;
  std::vector<Placement> vertical;  // Those that may be the third, the likeliest first.
};

// If a unit or a direction is not known, or `found.refusal` is set already, it adds no Velocity and
// leaves a refusal. Throws Error for variables that cannot be components, naming them and the
// property to set.
void AddCfVelocity(const PlacedComponents& components, const Horizontal& horizontal,
                   const VerticalAxis& vertical, Interpretation& found);

}  // namespace sluice
