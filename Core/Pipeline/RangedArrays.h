// Arrays that answer ParaView's questions about ranges and bounds themselves.
#pragma once

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

#include "Core/Grid/ArrayRanges.h"

namespace sluice {

// An empty array of that VTK type. VTK scans an array up to four times for its ranges, and slowly.
// This one finds them all in one pass, and keeps them until it is modified.
vtkSmartPointer<vtkDataArray> NewRangedArray(int vtk_type);

// For a preview or a sample: an array that shares the values of `array`, and whose ranges include
// `ranges` as well as its own. Copies of it, and arrays computed from it, have only their own.
vtkSmartPointer<vtkDataArray> WithWideRanges(vtkDataArray* array, const ArrayRanges& ranges);

}  // namespace sluice
