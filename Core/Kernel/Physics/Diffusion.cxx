#include "Core/Kernel/Physics/Diffusion.h"

namespace sluice {
namespace {

// The step that the particle would take if its diffusivity were another.
double StepWith(const KernelWork& work, int lane, const Vec3& diffusivity) {
  const Lanes& lanes = work.lanes;
  if (work.setup.step_size > 0) return lanes.step[lane];
  const PhysicsTerms& terms = *work.setup.physics;
  double step = std::min({work.setup.step_cells / work.bodies->rate[lane],
                          lanes.age_at_end[lane] - lanes.age[lane], lanes.step_limit[lane]});
  for (int axis = 0; axis < 3; ++axis) {
    const double cells = terms.CellsPerLength(axis, At(work.bodies->cells_per_move, lane));
    step = std::min(step, 1 / (terms.seconds * diffusivity[axis] * cells * cells * kJumpRate));
  }
  return step;
}

}  // namespace

bool AcceptsJump(const KernelWork& work, int lane, const Vec3& end_diffusivity,
                 const Sample& noise) {
  const Vec3 diffusivity = At(work.bodies->diffusivity, lane);
  if (end_diffusivity == diffusivity) return true;
  const double steps = StepWith(work, lane, diffusivity) / StepWith(work, lane, end_diffusivity);
  double logarithm = std::log(steps);
  for (int axis = 0; axis < 3; ++axis) {
    if (diffusivity[axis] == 0 || Transposed(work.setup.physics->to_move)[axis] == Vec3{}) continue;
    if (end_diffusivity[axis] == 0) return false;
    const double variances = steps * diffusivity[axis] / end_diffusivity[axis];
    logarithm += (std::log(variances) + noise[axis] * noise[axis] * (1 - variances)) / 2;
  }
  return std::erfc(noise[3] / std::numbers::sqrt2) / 2 < std::exp(logarithm);
}

}  // namespace sluice
