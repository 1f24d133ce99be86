// The space that a field's conventions describe.
#pragma once

#include "Core/Grid/Conventions.h"
#include "Core/Grid/Lattice.h"
#include "Core/Grid/Space.h"

namespace sluice {

inline constexpr double kTurnDegrees = 360;
inline constexpr double kPoleDegrees = 90;

// Throws Error if a geographic grid's `bounds` are not latitudes. Longitude has a period even on a
// regional grid, so that either convention names a place on it. The result refers to `conventions`.
Space SpaceOf(const Conventions& conventions, const Bounds& bounds);

// The top level of a whole sea is less than a layer deep. That of a cut-out of deep water is not,
// and has no surface above it. Both numbers are in the unit of z.
std::optional<SeaSurface> SurfaceAbove(const Conventions& conventions, double top_level,
                                       double layer_thickness);

}  // namespace sluice
