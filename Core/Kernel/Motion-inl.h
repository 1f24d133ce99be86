// How a particle moves, given the velocity of the fluid around it.
#if defined(SLUICE_KERNEL_MOTION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_MOTION_INL_H
#undef SLUICE_KERNEL_MOTION_INL_H
#else
#define SLUICE_KERNEL_MOTION_INL_H
#endif

#include <concepts>

#include "Core/Kernel/Physics/AnySampler.h"
#include "Core/Kernel/Vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

// The slopes of a massless particle over one step.
struct StepFlow {
  const LaneVectors& first;
  const LaneVectors& mean;
  const LaneVectors& last;
};

// A motion lives for one run of the kernel. Arguments named `at` are the first lane of one vector.
template <class M>
concept Motion = std::constructible_from<M, const KernelWork&> &&
    requires(M& motion, Values v, Mask accepted, size_t at, LaneMask lanes, LaneVectors& vectors,
             LaneValues& values, AnySampler& sampler, double number, const StepFlow& flow,
             const Tableau& method, int stage) {
  // Is given a massless particle's velocity at the start, and the lanes that have just sampled it.
  motion.Begin(lanes, vectors);
  // Raises the rates, in cells for a unit of time, of automatic steps of so many cells.
  motion.AddRates(sampler, number, values);
  // Whether particles go on, given the square of that velocity.
  { motion.KeepsMoving(v, at) } -> std::same_as<Mask>;
  // Given the first slopes, which it may return, gives the particles' own.
  { motion.SlopesAtStart(vectors) } -> std::same_as<const LaneVectors&>;
  // If this is false, Bend does nothing, and Advance needs only the mean.
  { M::kBends } -> std::convertible_to<bool>;
  // Given the first slopes, turns a massless particle's moves to a stage into its own.
  motion.Bend(method, stage, vectors, vectors);
  // Sets the moves of these lanes' steps. Returns those that are too long for it.
  { motion.Advance(flow, lanes, vectors) } -> std::same_as<LaneMask>;
  // Makes the ends of the accepted steps the particles' state.
  motion.Accept(accepted, at);
};

// Particles that move with the fluid, so that their position is all of their state.
class Massless {
 public:
  static constexpr bool kBends = false;

  explicit Massless(const KernelWork& work)
      : lanes_(work.lanes),
        scale_(work.setup.space->velocity_scale),
        terminal_speed_squared_(work.setup.terminal_speed_squared) {}

  // Turns a velocity as it is stored into the slope of the position.
  HWY_INLINE void ToSlope(Values& x, Values& y, Values& z) const {
    if (HWY_LIKELY(!is_scaled_)) return;
    x = x * All(scale_[0]);
    y = y * All(scale_[1]);
    z = z * All(scale_[2]);
  }

  static void Begin(LaneMask /*starting*/, const LaneVectors& /*flow*/) {}
  static const LaneVectors& SlopesAtStart(const LaneVectors& first) { return first; }
  static void AddRates(AnySampler& /*sampler*/, double /*cells*/, LaneValues& /*rates*/) {}
  static void Bend(const Tableau& /*method*/, int /*stage*/, const LaneVectors& /*first*/,
                   LaneVectors& /*offsets*/) {}

  LaneMask Advance(const StepFlow& flow, LaneMask /*fresh*/, LaneVectors& moves) const {
    for (size_t at = 0, end = std::bit_width(lanes_.occupied); at < end; at += Width())
      Put((Get(lanes_.step, at) * Get(lanes_.direction, at)) * Get(flow.mean, at), moves, at);
    return 0;
  }

  [[nodiscard]] HWY_INLINE Mask KeepsMoving(Values speed_squared, size_t /*at*/) const {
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
