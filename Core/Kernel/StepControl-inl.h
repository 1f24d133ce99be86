// Judges whether a step was too long, and how long the next try may be.
#if defined(SLUICE_KERNEL_STEP_CONTROL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_STEP_CONTROL_INL_H
#undef SLUICE_KERNEL_STEP_CONTROL_INL_H
#else
#define SLUICE_KERNEL_STEP_CONTROL_INL_H
#endif

#include "Core/Kernel/Vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

// What the stages of some steps have shown. The vectors are slopes. A cell's *spread* is the
// largest difference between the velocities at its corners.
struct StepSigns {
  Vectors first;
  Vectors latest;
  Vectors error;
  Values error_cells;  // Of the whole step.
  Values usual;        // The step that would cross KernelSetup::step_cells.
  Values roughness;    // The most that any stage's cell differs from the first in its spread.
  Mask is_steep;       // It is too long for an ordinary step, and its way does not allow a stride.
};

// Each rule gives an *excess*: about how many times too long the step is, so 1 at the limit. The
// largest counts. Arguments named `at` are the first lane of one vector.
class StepControl {
 public:
  StepControl(const KernelSetup& setup, const Lanes& lanes)
      : lanes_(lanes),
        per_tolerance_(1 / setup.tolerance_cells),
        per_most_cells_(1 / setup.most_cells),
        per_stride_cells_(setup.most_stride_cells > 0 ? 1 / setup.most_stride_cells : 0),
        most_turn_(setup.most_turn),
        per_short_step_(kStepSafety * setup.step_cells / kShortStepCells),
        follows_error_(setup.follows_error) {
    for (int axis = 0; axis < 3; ++axis) to_velocity_[axis] = 1 / setup.space->velocity_scale[axis];
  }

  [[nodiscard]] HWY_INLINE Values OfReach(size_t at) const {
    return Sane(Get(lanes_.reach, at) * All(per_most_cells_));
  }

  // Errors go as the second to the fifth power of the step. Assuming a low power when shortening
  // and a high one when lengthening makes a second rejection rare.
  [[nodiscard]] HWY_INLINE Values OfError(Values cells) const {
    const Values root = hn::Sqrt(Sane(cells * All(per_tolerance_)));
    return hn::Max(root, hn::Sqrt(root));
  }

  // All the rules for an automatic step that follows its error.
  [[nodiscard]] HWY_INLINE Values OfAutomaticStep(const Tableau& method, const StepSigns& signs,
                                                  size_t at) const {
    const Vectors first = Scaled(All(to_velocity_), signs.first);
    const Vectors latest = Scaled(All(to_velocity_), signs.latest);
    const Vectors error = Scaled(All(to_velocity_), signs.error);
    const Values per_speed =
        All(1) /
        hn::Sqrt(hn::Max(hn::Max(Dot(first, first), Dot(latest, latest)), Dot(error, error)));
    const Values reach = Get(lanes_.reach, at);

    // An error along a cell's long side counts as if that were no longer than the side being
    // crossed.
    Values cells = hn::Max(Sane(LargestSize(error) * per_speed * reach), Sane(signs.error_cells));

    Values of_reach = OfReach(at);
    if (per_stride_cells_ > 0) {
      of_reach = hn::IfThenElse(signs.is_steep, of_reach, Sane(reach * All(per_stride_cells_)));
      // The estimate of the error is for one kink in the velocity, at a cell's face. A smooth bend
      // over n cells is n small kinks, whose errors mostly cancel.
      cells = cells / hn::Max(Sane(reach * reach * All(1.0 / 3)), All(1));
    }

    // A thin jet between two samples may show in neither their values nor the estimate of the
    // error. But it makes one of their cells steeper than the first.
    const Values of_roughness = hn::Min(hn::Sqrt(Sane(signs.roughness * per_speed * reach *
                                                      All(kErrorOfRoughness * per_tolerance_))),
                                        Sane(reach * All(1 / kUsualMostCells)));

    // The velocity may change by only a share of itself. That keeps curves smooth, and steps stable
    // where the flow comes to rest. The rule never asks for less than kShortStepCells, or a
    // particle could not get through a reversal.
    const Vectors change = latest - first;
    const Values turn = hn::Sqrt(Dot(change, change)) * per_speed;
    const Values of_turn =
        hn::Min(Sane(turn * All(1 / (most_turn_ * method.times[method.latest_stage]))),
                Sane(Get(lanes_.step, at) / signs.usual * All(per_short_step_)));
    return hn::Max(hn::Max(OfError(cells), of_reach), hn::Max(of_roughness, of_turn));
  }

  [[nodiscard]] static HWY_INLINE Mask IsTooLong(Values excess) { return excess > All(1); }

  [[nodiscard]] HWY_INLINE Values NextLimit(Values excess, size_t at) const {
    const Values factor = Bound(All(kStepSafety) / excess, All(0.1), All(5));
    const Values limit = Get(lanes_.step, at) * factor;
    if (!follows_error_) return hn::IfThenElse(IsTooLong(excess), limit, All(kInfinity));
    // A good step that was cut short says little about how long the next may be.
    return hn::IfThenElse(factor < All(1), limit, hn::Max(limit, Get(lanes_.step_limit, at)));
  }

 private:
  static constexpr double kErrorOfRoughness = 0.01;

  // NaN becomes 0: a step that met missing data is left to StepRules.
  static HWY_INLINE Values Sane(Values excess) { return Bound(excess, All(0), All(1e6)); }

  const Lanes& lanes_;
  Vec3 to_velocity_{};
  double per_tolerance_;
  double per_most_cells_;
  double per_stride_cells_;
  double most_turn_;
  double per_short_step_;
  bool follows_error_;
};

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
