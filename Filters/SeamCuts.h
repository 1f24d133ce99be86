// Brings curves into the one period that users see.
#pragma once

#include <vtkPolyData.h>

#include <span>

#include "Core/Base/ThreadTeam.h"
#include "Core/Grid/Space.h"

namespace sluice {

// A polyline that crosses the end of a period is cut there, with a new point on either side. One
// that jumps over a pole is cut with no new points. The polylines must use their points in order,
// from `offsets`.
// Without `adds_points`, the pieces stop short of the seam.
void CutAtSeams(const Space& space, std::span<const int64_t> offsets, bool adds_points,
                ThreadTeam& team, vtkPolyData* curves);

}  // namespace sluice
