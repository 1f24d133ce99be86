// Where a grid wraps around, from what the user says and what its points show.
#pragma once

#include "Core/Domain/Mesh.h"
#include "Core/Paging/PageSource.h"

namespace sluice {

// Throws Error if a geographic grid's `bounds` are not latitudes. Longitude has a period even on a
// regional grid, so that either convention names a place on it. The result refers to `conventions`.
Space SpaceOf(const Conventions& conventions, const Bounds& bounds);

// Makes the periodic axes so: those that the user names, and a longitude that goes all the way
// round, in which case a gap of a cell at a pole is closed too. Returns the axes that gain a cell.
std::array<bool, 3> WrapLattice(const Conventions& conventions, Lattice& lattice, Space& space);

// The points of a regional grid across the date line have bounds that go all round the globe.
// Returns the bounds of the region itself, whose longitudes then run on past the jump.
Bounds WithoutLongitudeJump(const Mesh& mesh, PageSource& origin, uint32_t step, Bounds bounds);

// For a mesh of one zone. It reads a few points from `origin`.
Closure FindClosure(const Mesh& mesh, PageSource& origin, uint32_t step, const Bounds& bounds,
                    Space& space);

}  // namespace sluice
