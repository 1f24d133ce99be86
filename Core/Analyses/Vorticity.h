// The curl of the velocity that particles move with, at points that they have passed.
#pragma once

#include "Core/Scheduling/ArraySampling.h"

namespace sluice {

// Collective. The small distances along each axis over which differences are taken; 0 on an axis
// along which nothing changes.
Vec3 VorticityOffsets(FlowField& field);

// Inside FlowField::Together. Sets the last three of each point's `width` samples to the vorticity
// in the world, per second where the data has units. The kernel itself samples the velocity to both
// sides of each point, so this holds on every kind of grid.
void SampleVorticity(FlowField& field, const Interval& interval, const Vec3& offsets,
                     std::span<const Probe> probes, int width);

}  // namespace sluice
