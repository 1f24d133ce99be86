// The array that a filter has been told to process.
#pragma once

#include <vtkAlgorithm.h>
#include <vtkDataObject.h>
#include <vtkInformation.h>

#include "Core/Grid/ArrayNames.h"

namespace sluice {

inline NamedArray ChosenArray(vtkAlgorithm* filter) {
  vtkInformation* choice = filter->GetInputArrayInformation(0);
  const char* name = choice->Get(vtkDataObject::FIELD_NAME());
  const bool is_on_cells =
      choice->Get(vtkDataObject::FIELD_ASSOCIATION()) == vtkDataObject::FIELD_ASSOCIATION_CELLS;
  return {name != nullptr ? name : "", is_on_cells ? Centering::kCells : Centering::kPoints};
}

}  // namespace sluice
