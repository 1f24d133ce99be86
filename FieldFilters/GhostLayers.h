// Gives the pieces of an in-memory input their neighbours' cells.
#pragma once

#include "Core/Parallel/Job.h"

class vtkDataObject;

namespace sluice {

// Collective. Adds a layer of ghost cells to each structured block of `data` that several ranks
// have pieces of, unless it has ghost cells already.
void AddGhostLayers(Job& job, vtkDataObject* data);

}  // namespace sluice
