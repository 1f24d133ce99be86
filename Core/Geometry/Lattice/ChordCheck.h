// Whether a step in a lattice passes over land or a blanked cell that none of its stages landed in.
#pragma once

#include "Core/Geometry/Lattice/LatticeKernel.h"

namespace sluice {

// Visits every cell on the lane's chord, and notes that the step met missing data if it meets
// either; or with `finds_walls`, blocks it there. Returns false if it lacks a page, which it then
// names in the report; the state remembers how far it has got.
bool CheckChord(LatticeState& state, bool finds_walls, Lanes& lanes, int lane,
                KernelReport& report);

// A quick look that spares most steps the check above. Returns true only if the box between two
// cells is small, lies in pages that the window holds, and has no missing data. It does not see
// blanked cells, and is not for a layered grid.
bool IsWetBetween(const LatticeState& state, const Vec3& cell, const Vec3& other);

}  // namespace sluice
