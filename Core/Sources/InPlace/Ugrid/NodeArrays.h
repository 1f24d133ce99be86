// Arrays on a mesh, whose x is the number of a node or a face, and whose components are its levels.
#pragma once

#include "Core/Sources/InPlace/Ugrid/SurfaceMesh.h"

namespace sluice {

// From an array that has the levels along y. `part` is its index along z.
LazyArray LevelsAsComponents(const LazyArray& array, int levels, int part = 0);

// The tuples at those numbers, in their order.
Bytes ReadAtNumbers(const LazyArray& array, uint32_t step, std::span<const uint32_t> numbers);

// The direction of a velocity's first component, in the space of SurfaceMesh::PlaceOf, at a place
// in or beside a face. Null if it is x, or east.
using FirstDirection = std::function<Vec3(uint32_t face, const Vec3& place)>;

// Each node gets a mean of the faces around it that have a value. Where they surround it, a linear
// field comes out exactly. With `direction`, the array has vectors of three components, which are
// turned to the east and north at the node.
LazyArray MeansAtNodes(std::shared_ptr<const SurfaceMesh> mesh, const LazyArray& faces,
                       std::optional<FirstDirection> direction = std::nullopt);

// Vectors of three components, turned to the east and north where they are.
LazyArray TurnedEast(std::shared_ptr<const SurfaceMesh> mesh, const LazyArray& vectors,
                     FirstDirection direction);

}  // namespace sluice
