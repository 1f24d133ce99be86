// The outputs of a tracer, as trajectories.
#pragma once

#include <vtkPolyData.h>

#include "Core/Trajectories/Trajectories.h"

namespace sluice {

// Collective. `ends` has the particles that have no curve too, and may be null. `texts` are rank
// 0's names and columns of text, with a row for each seed. Throws Error for other data than a
// tracer's.
void WriteTracedPaths(Job& job, const std::string& path, vtkPolyData* curves, vtkPolyData* ends,
                      const std::vector<std::pair<std::string, std::vector<std::string>>>& texts);

}  // namespace sluice
