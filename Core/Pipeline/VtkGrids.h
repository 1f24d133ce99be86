// Between VTK's structured data sets and Core's grids.
#pragma once

#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

#include "Core/Grid/Grid.h"

namespace sluice {

// VTK's extents include their upper ends.
using Extent = std::array<int, 6>;

Box FromExtent(const int* extent);
Extent ToExtent(const Box& box);

// The leaves of a composite data set, or the data set itself, without those that have no points.
std::vector<vtkDataSet*> NonEmptyLeaves(vtkDataObject* data);

bool IsStructured(vtkDataSet* data);
// Throws Error, naming Resample To Image, for a data set that is not structured.
Grid GridOf(vtkDataSet* data);

vtkSmartPointer<vtkDataSet> NewDataSet(GridKind kind);
// `data` is from NewDataSet. A curvilinear grid still needs its points.
void SetGeometry(vtkDataSet* data, const Grid& grid);

}  // namespace sluice
