// How a particle moves, given the velocity of the fluid around it.
#if defined(SLUICE_KERNEL_MOTION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_MOTION_INL_H
#undef SLUICE_KERNEL_MOTION_INL_H
#else
#define SLUICE_KERNEL_MOTION_INL_H
#endif

#include <concepts>

#include "Core/Kernel/Vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

// A motion lives for one run of the kernel. Arguments named `at` are the first lane of one vector.
template <class M>
concept Motion = std::constructible_from<M, const KernelWork&> &&
    requires(M& motion, Values& v, Mask accepted, size_t at) {
  // Turns the fluid's velocity at a stage, as it is stored, into the slope of the position.
  motion.ToSlope(v, v, v);
  // Whether particles go on, given the square of the fluid's speed at their start.
  { motion.KeepsMoving(v) } -> std::same_as<Mask>;
  // Makes the ends of the accepted steps the particles' state.
  motion.Accept(accepted, at);
};

// Particles that move with the fluid, so that their position is all of their state.
class Massless {
 public:
  explicit Massless(const KernelWork& work)
      : lanes_(work.lanes),
        scale_(work.setup.space->velocity_scale),
        terminal_speed_squared_(work.setup.terminal_speed_squared) {}

  HWY_INLINE void ToSlope(Values& x, Values& y, Values& z) const {
    if (HWY_LIKELY(!is_scaled_)) return;
    x = x * All(scale_[0]);
    y = y * All(scale_[1]);
    z = z * All(scale_[2]);
  }

  [[nodiscard]] HWY_INLINE Mask KeepsMoving(Values speed_squared) const {
    return speed_squared > All(terminal_speed_squared_);
  }

  HWY_INLINE void Accept(Mask accepted, size_t at) const {
    for (int axis = 0; axis < 3; ++axis)
      PutIf(accepted, Get(lanes_.end[axis], at), lanes_.position[axis], at);
  }

 private:
  Lanes& lanes_;
  Vec3 scale_;
  double terminal_speed_squared_;
  bool is_scaled_ = scale_ != Vec3{1, 1, 1};
};

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
