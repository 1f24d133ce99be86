// The arrays of the data sets that make up an input.
#pragma once

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

#include "Core/Grid/Catalog.h"

class vtkDataSet;

namespace sluice {

// What a ghost array holds, as bits.
enum GhostUse : uint8_t {
  kGhostsMissing = 1,
  kGhostsDuplicate = 2,  // Marks that only say how the data is cut into pieces.
  kGhostsHide = 4,       // Marks that belong to the data.
};

// Empty if the data set has no ghost array, or one of the wrong size.
std::span<const uint8_t> GhostsOf(vtkDataSet* data, Centering centering);
uint8_t GhostUseOf(vtkDataSet* data, Centering centering);

// The tuples of an array or of the points, as `info` describes them; see ContiguousAs. A ghost
// array keeps only the marks that hide. Throws Error if the data set lacks it, or has it in another
// form.
vtkSmartPointer<vtkDataArray> ArrayOfLeaf(vtkDataSet* data, const ArrayInfo& info, bool copy);

// Returns whether the array is new to the list. Floats in one place and doubles in another become
// doubles. Other differences are errors in ArrayOfLeaf.
bool IncludeArray(const ArrayInfo& array, std::vector<ArrayInfo>& arrays);

}  // namespace sluice
