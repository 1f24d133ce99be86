// Gives the points of lines and vertices the values of their cells, since particles have no cells.
#pragma once

#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

#include "Core/Grid/Catalog.h"
#include "Core/Parallel/Job.h"

namespace sluice {

struct MovedCellArrays {
  std::vector<std::string> names;     // Of the new point arrays; the same on all ranks.
  std::vector<std::string> warnings;  // On the values that this rank could not move.
};

// Collective. Replaces the leaves by copies that all have the new point arrays. An array gains the
// suffix "_cell" if a point array has its name. A point with no line or vertex gets NaN, or -1 in
// integers.
MovedCellArrays MoveCellArraysToPoints(Job& job, std::vector<vtkSmartPointer<vtkDataSet>>& leaves,
                                       const std::function<bool(const ArrayInfo&)>& is_wanted);

// The warning for a cell array of surfaces, volumes or a grid.
std::string CellValuesAreLeftOut(const ArrayInfo& array);

}  // namespace sluice
