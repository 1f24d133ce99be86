// Lists the cells of any data set, as a part of an unstructured mesh.
#pragma once

#include "Core/Mesh/MeshPart.h"

class vtkDataSet;

namespace sluice {

// Names one of the data set's cells in a message.
using NameCell = std::function<std::string(int64_t cell)>;

// Surfaces and volumes are both marked as traced. Ghost cells are left out, and so are cells that
// miss `bounds`. Each point that no cell has gets a vertex that is not shown. Throws Error, naming
// the cell, for one that is not well formed.
CellList ListCells(vtkDataSet* data, const PointList& points, const std::optional<Bounds>& bounds,
                   const NameCell& name);

// A checksum of all that ListCells reads but the points. It is much faster than ListCells.
uint64_t ChecksumOfCells(vtkDataSet* data);

}  // namespace sluice
