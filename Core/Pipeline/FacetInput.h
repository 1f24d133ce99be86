// Turns an input of surfaces into facets.
#pragma once

#include "Core/Analyses/Facets.h"
#include "Core/Parallel/Job.h"

class vtkDataObject;

namespace sluice {

// Collective. Every rank gets all of them, with a block for each leaf in order, empty ones too.
// Partitions are one block. With `takes_solids`, volumes give their outer faces. Throws Error,
// naming `property`.
std::vector<FacetBlock> ReadFacets(Job& job, vtkDataObject* data, const char* property,
                                   bool takes_solids);

}  // namespace sluice
