// Finds failures that happened before an update, and whose results the pipeline has kept.
#pragma once

#include <optional>
#include <string>

#include "Core/Parallel/Communicator.h"

class vtkAlgorithm;

namespace sluice {

// Both concern `last` and all that it is computed from.

// Collective, before an update. VTK does not say which algorithm an earlier failure belongs to. So
// each that may have been running then, on any rank, is made to run again, where it can be watched.
void RerunDoubtfulSources(Communicator& ranks, vtkAlgorithm* last);

// After an update: why an output on this rank is not whole, if one was aborted or is Sluice's and
// has failed.
std::optional<std::string> StandingFailure(vtkAlgorithm* last);

}  // namespace sluice
