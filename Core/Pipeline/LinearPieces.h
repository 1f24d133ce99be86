// The linear cells that stand in for a cell that cannot be traced as it is.
#pragma once

#include <vtkType.h>

#include "Core/Mesh/MeshPart.h"

class vtkDataSet;

namespace sluice {

// False for a cell of higher order, a strip, a polygon that is not star-shaped about its centre,
// and a volume that has collapsed an edge by repeating a point.
bool IsTracedWhole(const CellList& list, size_t cell, const PointList& points);

// Adds the pieces of the list's last cell, with those roles. Returns false if VTK cannot make them.
bool AddLinearPieces(vtkDataSet* data, uint8_t roles, CellList& list);

// Gives the list's last cell, a polyhedron, the faces of a stream as VTK has them: their number,
// and then each one's size and points. Returns false if they are not well formed.
bool AddOwnFaces(std::span<const vtkIdType> stream, CellList& list);

}  // namespace sluice
