// Makes a preview or a sample report the ranges of the data that it stands for.
#pragma once

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

#include "Core/Grid/ArrayRanges.h"

namespace sluice {

// An array that shares the values of `array`, and whose ranges include `ranges` as well as its own.
// Copies of it, and arrays that are computed from it, have only their own.
vtkSmartPointer<vtkDataArray> WithWideRanges(vtkDataArray* array, const ArrayRanges& ranges);

}  // namespace sluice
