// Which way the components of a velocity on a mesh point, where that is not east and north.
#pragma once

#include "Core/Sources/InPlace/Ugrid/NodeArrays.h"

namespace sluice {

// FESOM computes on a sphere whose pole lies in Greenland, and by default writes vectors along that
// sphere's axes, though its mesh has true longitudes. Null for any other files. If nothing says
// where the pole is, it leaves a refusal.
FirstDirection DirectionOfRotatedModel(const SurfaceMesh& mesh, const Coordinate& component,
                                       const SharedVariables& shared, Interpretation& found);

// For a model that ran on a map, whose x and y the nodes also have.
FirstDirection DirectionOfMap(std::shared_ptr<const SurfaceMesh> globe, const CoordinatePair& x_y);

}  // namespace sluice
