// The ranges of a source that does not know its own, from what its reader has output.
#pragma once

#include "Core/Inspection/Description.h"

class vtkDataObject;

namespace sluice {

void AddShownRanges(vtkDataObject* output, Description& description);

}  // namespace sluice
