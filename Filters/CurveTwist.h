// The arrays by which ribbons twist, as Stream Tracer has them.
#pragma once

#include <vtkPolyData.h>

#include <span>

namespace sluice {

// Adds AngularVelocity, Rotation and Normals to curves that have Vorticity. `offsets` has each
// curve's first point, and then the total.
void AddTwist(std::span<const int64_t> offsets, double seconds_per_time_unit, vtkPolyData* curves);

}  // namespace sluice
