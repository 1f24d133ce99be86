// Boxes in the world.
#pragma once

#include <optional>

#include "Core/Grid/Grid.h"

namespace sluice {

struct Bounds {
  Vec3 low{};
  Vec3 high{};
};

// From a user's six numbers, minimum and maximum for each axis. Nothing if all three are inverted,
// which means unset. Throws Error, naming the property, if only some are, or one is not finite.
std::optional<Bounds> ParseBounds(const double* six, const char* property);

}  // namespace sluice
