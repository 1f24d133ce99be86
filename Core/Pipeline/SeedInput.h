// Turns the points of any data set into numbered seeds.
#pragma once

#include "Core/Analyses/SeedArrays.h"
#include "Core/Parallel/Job.h"

class vtkDataObject;

namespace sluice {

// Collective. Points that are not ghosts, numbered in order across the ranks. A point that several
// pieces hold counts once. Those of a structured data set keep their numbers in the whole.
// `arrays`, unless it is null, gets their point data.
std::vector<Seed> ReadSeeds(Job& job, vtkDataObject* data, SeedArrays* arrays = nullptr);

}  // namespace sluice
