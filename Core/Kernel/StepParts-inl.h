// The parts of a step that are the same for plain particles and for those with physics.
#if defined(SLUICE_KERNEL_STEP_PARTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_STEP_PARTS_INL_H
#undef SLUICE_KERNEL_STEP_PARTS_INL_H
#else
#define SLUICE_KERNEL_STEP_PARTS_INL_H
#endif

#include "Core/Kernel/Charts-inl.h"
#include "Core/Kernel/StepControl-inl.h"
#include "Core/Kernel/StopRegion-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

// Slopes and moves are in coordinates, or on the globe in the chart around the step's start.
//
// A vector store may alias anything, so the busiest loops copy what they consult into locals.
template <class HeldSampler>
class StepParts {
 protected:
  template <class... SamplerArguments>
  explicit StepParts(const KernelWork& work, SamplerArguments&... arguments)
      : sampler_(arguments...),
        control_(work.setup, work.lanes),
        setup_(work.setup),
        space_(*work.setup.space),
        lanes_(work.lanes),
        trails_(work.trails),
        end_(std::bit_width(work.lanes.occupied)),
        is_automatic_(work.setup.step_size == 0) {
    if (space_.map != nullptr) map_factor_.fill(1);
    if (space_.is_globe) charts_.emplace(lanes_);
  }

  [[nodiscard]] HWY_INLINE Values SignedStep(size_t at) const {
    return Get(lanes_.step, at) * Get(lanes_.direction, at);
  }

  // Sets the weight of the second time step, at that share of each lane's step.
  HWY_INLINE void PlaceInTime(double share) {
    if (!setup_.is_blended) return;
    const Lanes& lanes = lanes_;
    const Values per_age = All(setup_.weight_per_age);
    const Values frozen = All(setup_.frozen_weight);
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      Values elapsed = Get(lanes.age, at) - Get(lanes.age_at_start, at);
      if (share != 0) elapsed = hn::MulAdd(Get(lanes.step, at), All(share), elapsed);
      Put(hn::MulAdd(elapsed, per_age, frozen), sampler_.time_weight, at);
    }
  }

  // Turns velocities on the ground into those on the map.
  HWY_NOINLINE void ApplyMapScale(int stage, LaneVectors& slopes) {
    ForEachLane(lanes_.occupied, [&](int lane) {
      const Stretch stretch =
          space_.map->At(sampler_.position[0][lane], sampler_.position[1][lane]);
      Set(slopes, lane, stretch.ToMap(At(slopes, lane)));
      if (stage == 0) map_factor_[lane] = std::max(stretch.xx, stretch.yy);
    });
  }

  HWY_INLINE void ChartSlopes(int stage, LaneVectors& slopes) {
    stage == 0 ? charts_->Centre(slopes) : charts_->Carry(sampler_.position, slopes);
  }

  HWY_NOINLINE void KeepBelow(double height, LaneVectors& points) const {
    for (size_t at = 0; at < end_; at += Width()) {
      const Values z = Get(points[2], at);
      Put(hn::IfThenElse(z > All(height), All(height), z), points[2], at);
    }
  }

  // Sets the lengths of the steps. Returns those that can be taken now.
  HWY_INLINE Mask SetStep(Values usual, Values speed_squared, size_t at) {
    // A step stretches a little rather than leave a sliver that is only rounding.
    const Values left = Get(lanes_.age_at_end, at) - Get(lanes_.age, at);
    const Values step = hn::Min(hn::IfThenElse(left <= usual * All(1 + 1e-6), left, usual),
                                Get(lanes_.step_limit, at));
    Put(step, lanes_.step, at);
    const Mask is_finite = speed_squared + step < All(kInfinity);
    if (HWY_LIKELY(!setup_.pauses)) return is_finite;
    return hn::And(is_finite, Get(lanes_.age, at) + step <= Get(lanes_.pause_age, at));
  }

  // A step that is tried again is not recorded again. The margins allow for the rounding of ages.
  HWY_NOINLINE void RecordAroundIntervals(LaneMask moving) {
    ForEachLane(moving, [&](int lane) {
      const double age = lanes_.age[lane] * setup_.record_rate;
      const double end = age + lanes_.step[lane] * setup_.record_rate;
      const bool passes = std::floor(end * (1 + 1e-9)) > std::floor(age * (1 - 1e-9));
      const double ahead = lanes_.next_record[lane] - lanes_.steps[lane];
      if (ahead > 0 && (!passes || ahead == 1 || ahead == setup_.record_every)) return;
      lanes_.next_record[lane] = lanes_.steps[lane] + (passes ? 1 : setup_.record_every);
      trails_->Record(lanes_, lane);
    });
  }

  HWY_INLINE void Record(LaneMask moving) {
    if (HWY_UNLIKELY(setup_.record_rate > 0)) return RecordAroundIntervals(moving);
    LaneMask due = 0;
    for (size_t at = 0; at < end_; at += Width()) {
      const Values next = Get(lanes_.next_record, at);
      const Mask now = hn::And(MaskOf(moving, at), Get(lanes_.steps, at) >= next);
      PutIf(now, next + All(setup_.record_every), lanes_.next_record, at);
      due |= BitsOf(now, at);
    }
    for (; due != 0; due &= due - 1) trails_->Record(lanes_, std::countr_zero(due));
  }

  // For a space in which a step does not simply add its move to the position.
  HWY_NOINLINE void PlaceEnds() {
    if (space_.is_globe) charts_->Leave(lanes_.end);
    if (space_.sea) KeepBelow(space_.sea->height, lanes_.end);
    ForEachLane(setup_.measures_length ? lanes_.occupied : 0, [&](int lane) {
      lanes_.chord[lane] = space_.Distance(At(lanes_.position, lane), At(lanes_.end, lane));
    });
  }

  // Has the sampler look for obstacles along the steps. Returns the lanes that lacked no page.
  HWY_NOINLINE LaneMask Check(int stages, LaneMask moving, LaneMask finite, KernelReport& report) {
    for (size_t at = 0; at < end_; at += Width()) Put(Get(lanes_.end, at), sampler_.position, at);
    if (space_.sea) KeepBelow(space_.sea->top_level, sampler_.position);
    PlaceInTime(1);
    report.missed[stages] = sampler_.Check(moving & finite, report);
    return moving & ~report.missed[stages];
  }

  [[nodiscard]] HWY_INLINE Mask EndsWithinWalls(size_t at) const {
    Mask good = hn::FirstN(Across(), Width());
    for (int axis = 0; axis < 3; ++axis) {
      const Values end = Get(lanes_.end[axis], at);
      good = hn::And(good, hn::And(end >= All(setup_.outer_walls.low[axis]),
                                   end <= All(setup_.outer_walls.high[axis])));
    }
    return good;
  }

  // Returns the steps that reach neither the length nor the region, and adds them to `length`.
  HWY_INLINE Mask MeetsNoLimit(size_t at, Values& length) const {
    const Mask misses =
        setup_.region ? MissesRegion(setup_, lanes_, at) : hn::FirstN(Across(), Width());
    if (!setup_.measures_length) return misses;
    length = length + Get(lanes_.chord, at);
    return hn::And(misses, length < All(setup_.max_length * (1 - kLengthRounding)));
  }

  // The steps that reach their last ages.
  [[nodiscard]] HWY_INLINE Mask Arrives(size_t at) const {
    const Values step = Get(lanes_.step, at);
    const Values age = Get(lanes_.age, at);
    const Values last_age = Get(lanes_.age_at_end, at);
    return hn::Or(step >= last_age - age, age + step >= last_age);
  }
  [[nodiscard]] HWY_INLINE Values NewAge(size_t at) const {
    return hn::IfThenElse(Arrives(at), Get(lanes_.age_at_end, at),
                          Get(lanes_.age, at) + Get(lanes_.step, at));
  }

  // Adds the good steps to their particles' ages and counts, and returns them.
  HWY_INLINE LaneMask Count(Mask good, Values length, Values next_limit, size_t at,
                            KernelReport& report) {
    Lanes& lanes = lanes_;
    const Values steps = Get(lanes.steps, at) + All(1);
    const Mask is_due = hn::Or(Arrives(at), steps >= Get(lanes.next_review, at));
    PutIf(good, NewAge(at), lanes.age, at);
    PutIf(good, length, lanes.length, at);
    PutIf(good, steps, lanes.steps, at);
    PutIf(good, next_limit, lanes.step_limit, at);
    report.finished |= BitsOf(hn::And(good, is_due), at);
    return BitsOf(good, at);
  }

  HeldSampler sampler_;
  alignas(64) LaneValues map_factor_;  // The greatest stretch at the start.
  alignas(64) LaneValues usual_;       // See StepSigns::usual.
  std::optional<Charts> charts_;
  StepControl control_;
  const KernelSetup& setup_;
  const Space space_;
  Lanes& lanes_;
  Trails* trails_;
  size_t end_;  // Past the last occupied lane.
  bool is_automatic_;
};

// Steps until a lane needs attention.
template <class AStepper>
HWY_INLINE KernelReport Iterate(AStepper&& stepper, const KernelWork& work) {
  KernelReport report;
  do {
    ++report.iterations;
  } while (stepper.Step(report) && report.iterations < work.max_iterations);
  return report;
}

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
