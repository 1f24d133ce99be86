// Whether a sea's grid reaches up to its surface.
#pragma once

#include "Core/Domain/Mesh.h"
#include "Core/Paging/PageSource.h"

namespace sluice {

// The top level of a whole sea is less than a layer deep. That of a cut-out of deep water is not,
// and particles leave through it. Both numbers are in the unit of z.
bool IsNearSurface(const Conventions& conventions, double top_level, double layer_thickness);

// Both give nothing unless the grid is of a sea, and its top level is near the surface.
std::optional<SeaSurface> FindSeaSurface(const Conventions& conventions, const Lattice& lattice);
// It reads a few points from `origin`.
std::optional<SeaSurface> FindSeaSurface(const Conventions& conventions, const Mesh& mesh,
                                         PageSource& origin, uint32_t step, const Bounds& bounds);

}  // namespace sluice
