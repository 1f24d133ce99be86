// Turns the points of any data set into numbered seeds.
#pragma once

#include "Core/Analyses/Seeds.h"
#include "Core/Parallel/Job.h"

class vtkDataObject;

namespace sluice {

// Collective. Points that are not ghosts, numbered in order across the ranks. A point that several
// pieces hold counts once. Those of a structured data set keep their numbers in the whole.
std::vector<Seed> ReadSeeds(Job& job, vtkDataObject* data);

}  // namespace sluice
