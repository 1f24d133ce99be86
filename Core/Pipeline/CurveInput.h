// Turns a data set into the curves that a streak surface is released from.
#pragma once

#include "Core/Analyses/SeedCurves.h"
#include "Core/Parallel/Job.h"

class vtkDataObject;

namespace sluice {

// Collective, with the same result on all ranks: the lines of all ranks, or if there are none,
// their points in order. Throws Error past `max_points`.
std::vector<Polyline> ReadPolylines(Job& job, vtkDataObject* data, int64_t max_points);

}  // namespace sluice
