// The metadata that an in-memory data set carries in its field data.
#pragma once

#include "Core/Grid/Conventions.h"
#include "Core/Parallel/Job.h"
#include "Core/Pipeline/Lineage.h"

class vtkAlgorithm;
class vtkDataObject;
class vtkFieldData;

namespace sluice {

// Reads the arrays that are named "Sluice" and then a tracer's property, and the `time_units` of
// ParaView's NetCDF reader. Throws Error for an array whose value is not valid.
Conventions ReadConventions(vtkFieldData* data);

// Those of a data set, over those of the composite data set that it may be in.
Conventions ConventionsOfLeaf(vtkDataObject* whole, vtkDataObject* leaf);

// Collective. The conventions of one of the consumer's inputs, which has been updated and whose
// field data gave `own`. Many filters drop field data, or pass on that of another input; the
// metadata is then that of the source that the arrays come from. Throws Error if several sources
// disagree.
Conventions InheritedConventions(Job& job, vtkAlgorithm* consumer, const Conventions& own,
                                 const InputPlace& place = {});

}  // namespace sluice
