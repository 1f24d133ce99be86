// Finds failures that happened before an update, and whose results the pipeline has kept.
#pragma once

#include <optional>
#include <string>

#include "Core/Parallel/Collectives.h"

class vtkAlgorithm;

namespace sluice {

// Both functions look at the algorithm `last` and at everything upstream of it.

// Collective, before an update. VTK does not say which algorithm an earlier failure belongs to. So
// every algorithm that may have been running then, on any rank, is made to run again while failures
// are watched for.
void RerunDoubtfulSources(Communicator& ranks, vtkAlgorithm* last);

// After an update: why an output on this rank is incomplete, if an algorithm was aborted or one of
// Sluice's has failed.
std::optional<std::string> StandingFailure(vtkAlgorithm* last);

}  // namespace sluice
