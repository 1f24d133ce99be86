// Keeps the points of curves that RecordInterval or RecordEvery ask for.
#pragma once

#include <vtkPolyData.h>

#include "Core/Kernel/TraceOptions.h"
#include "Core/Scheduling/FlowField.h"

namespace sluice {

// For curves that are not yet wrapped, and have no cell arrays. `offsets` has each one's first
// point, and then the total, both before and after. Within a step, positions follow the cubic
// that has the velocities at its ends, and all else is linear.
void ThinCurves(const FlowField& field, const TraceOptions& options, std::vector<int64_t>& offsets,
                vtkPolyData* curves);

}  // namespace sluice
