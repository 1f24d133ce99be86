// The metadata that an ordinary data set carries in its field data.
#pragma once

#include "Core/Grid/Conventions.h"

class vtkFieldData;

namespace sluice {

// From arrays named as the tracers' properties are, after "Sluice", and from the `time_units` of
// ParaView's NetCDF reader. Throws Error for one that cannot mean anything.
Conventions ReadConventions(vtkFieldData* data);

}  // namespace sluice
