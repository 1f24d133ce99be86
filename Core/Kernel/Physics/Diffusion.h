// How long a diffusing particle's steps are, and whether it may jump to another diffusivity.
#pragma once

#include "Core/Kernel/Kernel.h"
#include "Core/Kernel/Physics/BodyLanes.h"
#include "Core/Kernel/Physics/PhysicsTerms.h"

namespace sluice {

// In an automatic step, a jump's standard deviation is at most 0.4 of a cell, and the drift down a
// diffusivity's gradient at most a tenth of one.
inline constexpr double kJumpRate = 2 / (0.4 * 0.4);
inline constexpr double kDriftRate = 1 / 0.1;

// A diffusivity that is constant in each cell has no gradient to drift along. A well-mixed cloud
// stays so if each jump is instead accepted by Metropolis' rule: with the chance of the jump back
// over that of the jump, each for a unit of time. `noise` is from RandomWalk::NoiseOf.
bool AcceptsJump(const KernelWork& work, int lane, const Vec3& end_diffusivity,
                 const Sample& noise);

}  // namespace sluice
