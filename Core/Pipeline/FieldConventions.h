// The metadata that an ordinary data set carries in its field data.
#pragma once

#include "Core/Grid/Conventions.h"
#include "Core/Parallel/Job.h"

class vtkAlgorithm;
class vtkFieldData;

namespace sluice {

// From arrays named as the tracers' properties are, after "Sluice", and from the `time_units` of
// ParaView's NetCDF reader. Throws Error for one that cannot mean anything.
Conventions ReadConventions(vtkFieldData* data);

// Collective. The conventions of the consumer's first input, which has been updated and whose field
// data gave `own`. Many filters drop field data, or pass on that of another input; the metadata is
// then that of the source that the arrays come from. Throws Error if several sources disagree.
Conventions InheritedConventions(Job& job, vtkAlgorithm* consumer, const Conventions& own);

}  // namespace sluice
