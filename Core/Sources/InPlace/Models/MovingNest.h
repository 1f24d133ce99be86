// A nest that follows a storm. It moves by whole cells of one larger grid.
#pragma once

#include "Core/Sources/InPlace/Models/GridPlane.h"
#include "Core/Sources/InPlace/Models/ModelVariables.h"

namespace sluice {

// Makes `plane` that of all the ground that the nest covers, and returns where the nest is in it at
// each step. If the plane's variables do not change, it returns nothing. Throws Error for a grid
// that moves in any other way.
std::vector<Index3> FollowNest(const ModelVariables& variables, size_t steps, GridPlane& plane);

}  // namespace sluice
