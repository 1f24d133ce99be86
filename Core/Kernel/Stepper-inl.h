// The Runge-Kutta steps, which are the same on every grid and for every motion.
#if defined(SLUICE_KERNEL_STEPPER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_STEPPER_INL_H
#undef SLUICE_KERNEL_STEPPER_INL_H
#else
#define SLUICE_KERNEL_STEPPER_INL_H
#endif

#include <cassert>

#include "Core/Kernel/Charts-inl.h"
#include "Core/Kernel/Motion-inl.h"
#include "Core/Kernel/Sampler-inl.h"
#include "Core/Kernel/StopRegion-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

// Takes the ordinary steps, and leaves those that meet a limit or an obstacle to StepRules. Lanes
// that are idle, or that have dropped out of a step, go through the same arithmetic, and masks
// discard what comes of it.
//
// Slopes and moves are in coordinates, or on the globe in the chart around the step's start.
//
// A vector store may alias anything, so the busiest loops copy what they consult into locals.
template <const Tableau& kMethod, Sampler FieldSampler, Motion ParticleMotion>
class Stepper {
 public:
  Stepper(const KernelWork& work, typename FieldSampler::State& state)
      : sampler_(work, state),
        motion_(work),
        setup_(work.setup),
        space_(*work.setup.space),
        lanes_(work.lanes),
        trails_(work.trails),
        end_(std::bit_width(work.lanes.occupied)),
        is_automatic_(work.setup.step_size == 0) {
    if (space_.map != nullptr) map_factor_.fill(1);
    if (space_.is_globe) charts_.emplace(lanes_);
  }

  void SampleOnly(KernelReport& report) { report.halted = Stage<0>(lanes_.occupied, report); }

  // Returns whether every lane can go on.
  HWY_INLINE bool Step(KernelReport& report) {
    const LaneMask resumed = lanes_.AllResumed();
    assert((resumed & ~lanes_.occupied) == 0 && (resumed & lanes_.stopped) == 0);
    LaneMask moving = Stage<0>(lanes_.occupied & ~resumed, report);
    report.halted = moving & (ChooseStep() | lanes_.stopped);
    moving &= ~report.halted;
    if (trails_ != nullptr) Record(moving);
    if ((moving | resumed) == 0) return false;
    if constexpr (FieldSampler::kLooksAhead) LookAhead(moving);
    moving = LaterStages<1>(moving, report);
    const LaneMask finite = FindEnds();
    lanes_.met_missing_data = lanes_.blocked = 0;
    if (setup_.checks_steps)
      moving = Check(moving | lanes_.resumed[kMethod.stages], finite, report);
    lanes_.resumed = {};
    Commit(moving, report);
    return moving == lanes_.occupied && (report.rejected | report.finished) == 0;
  }

 private:
  template <int kStage>
  HWY_INLINE LaneMask LaterStages(LaneMask moving, KernelReport& report) {
    if constexpr (kStage == kMethod.stages) {
      return moving;
    } else {
      return LaterStages<kStage + 1>(Stage<kStage>(moving | lanes_.resumed[kStage], report),
                                     report);
    }
  }

  // Returns the lanes that got their velocity.
  template <int kStage>
  HWY_INLINE LaneMask Stage(LaneMask wanted, KernelReport& report) {
    Place<kStage>();
    if (kStage > 0 && space_.is_globe) charts_->Leave(sampler_.position);
    if (HWY_UNLIKELY(space_.sea.has_value())) KeepBelow(space_.sea->top_level, sampler_.position);
    report.missed[kStage] = sampler_.Evaluate(kStage, wanted, report);
    Collect<kStage>();
    if (HWY_UNLIKELY(space_.map != nullptr)) ApplyMapScale(kStage);
    if (space_.is_globe)
      kStage == 0 ? charts_->Centre(slopes_[0])
                  : charts_->Carry(sampler_.position, slopes_[kStage]);
    return wanted & ~report.missed[kStage];
  }

  template <int kStage>
  HWY_INLINE void Place() {
    const Lanes& lanes = lanes_;
    const bool is_charted = kStage > 0 && space_.is_globe;
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      const Values signed_step = Get(lanes.step, at) * Get(lanes.direction, at);
      for (int axis = 0; axis < 3; ++axis) {
        Values position = is_charted ? All(0) : Get(lanes.position[axis], at);
        for (int earlier = 0; earlier < kStage; ++earlier) {
          const double share = kMethod.mix[kStage][earlier];
          if (share == 0) continue;
          position =
              hn::MulAdd(signed_step * All(share), Get(slopes_[earlier][axis], at), position);
        }
        Put(position, sampler_.position[axis], at);
      }
    }
    PlaceInTime(kMethod.times[kStage]);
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
  HWY_NOINLINE void ApplyMapScale(int stage) {
    ForEachLane(lanes_.occupied, [&](int lane) {
      const Stretch stretch =
          space_.map->At(sampler_.position[0][lane], sampler_.position[1][lane]);
      Set(slopes_[stage], lane, stretch.ToMap(At(slopes_[stage], lane)));
      if (stage == 0) map_factor_[lane] = std::max(stretch.xx, stretch.yy);
    });
  }

  HWY_NOINLINE void KeepBelow(double height, LaneVectors& points) const {
    for (size_t at = 0; at < end_; at += Width()) {
      const Values z = Get(points[2], at);
      Put(hn::IfThenElse(z > All(height), All(height), z), points[2], at);
    }
  }

  template <int kStage>
  HWY_INLINE void Collect() {
    Lanes& lanes = lanes_;
    const ParticleMotion motion = motion_;
    const bool is_automatic = is_automatic_;
    const bool checks_steps = setup_.checks_steps;
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      Values x;
      Values y;
      Values z;
      Values extra;
      hn::LoadInterleaved4(Across(), lanes.velocity[kStage][at].data(), x, y, z, extra);
      if constexpr (kStage == 0) Put(SquaredNorm(x, y, z), speed_squared_, at);
      motion.ToSlope(x, y, z);
      Put(x, slopes_[kStage][0], at);
      Put(y, slopes_[kStage][1], at);
      Put(z, slopes_[kStage][2], at);
      if constexpr (kStage == 0) {
        sampler_.KeepScale(extra, at);
        if (checks_steps) Put(sampler_.CellsPerTime(x, y, z, extra, at), lanes.start_rate, at);
        Put(All(0), lanes.reach, at);
      } else if (is_automatic) {
        const Values cells = sampler_.CellsPerTime(x, y, z, extra, at) * Get(lanes.step, at);
        Put(hn::Max(Get(lanes.reach, at), cells), lanes.reach, at);
      }
    }
  }

  // Sets the length of each lane's step. Returns the lanes that cannot take a step.
  HWY_INLINE LaneMask ChooseStep() {
    LaneMask able = 0;
    for (size_t at = 0; at < end_; at += Width()) {
      Values usual = All(setup_.step_size);
      if (is_automatic_) {
        usual = All(CellsPerStep(kMethod)) / sampler_.PeakRate(at);
        if (space_.map != nullptr) usual = usual / Get(map_factor_, at);
      }
      // A step stretches a little rather than leave a sliver that is only rounding.
      const Values left = Get(lanes_.age_at_end, at) - Get(lanes_.age, at);
      const Values step = hn::Min(hn::IfThenElse(left <= usual * All(1 + 1e-6), left, usual),
                                  Get(lanes_.step_limit, at));
      Put(step, lanes_.step, at);
      const Values speed_squared = Get(speed_squared_, at);
      able |= BitsOf(
          hn::And(motion_.KeepsMoving(speed_squared), speed_squared + step < All(kInfinity)), at);
    }
    return ~able;
  }

  // Prefetches the cells in which the next step will end, so that they arrive during this one.
  HWY_INLINE void LookAhead(LaneMask moving) {
    const Lanes& lanes = lanes_;
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      const Values ahead = All(2) * Get(lanes.step, at) * Get(lanes.direction, at);
      for (int axis = 0; axis < 3; ++axis) {
        Put(hn::MulAdd(ahead, Get(slopes_[0][axis], at), Get(lanes.position[axis], at)),
            sampler_.position[axis], at);
      }
    }
    sampler_.Prefetch(moving);
  }

  HWY_INLINE void Record(LaneMask moving) {
    LaneMask due = 0;
    for (size_t at = 0; at < end_; at += Width()) {
      const Values next = Get(lanes_.next_record, at);
      const Mask now = hn::And(MaskOf(moving, at), Get(lanes_.steps, at) >= next);
      PutIf(now, next + All(setup_.record_every), lanes_.next_record, at);
      due |= BitsOf(now, at);
    }
    for (; due != 0; due &= due - 1) trails_->Record(lanes_, std::countr_zero(due));
  }

  // Stages with a weight of 0 are added too, so that a NaN at any stage makes the result NaN.
  [[nodiscard]] HWY_INLINE Values Combine(const Tableau::Row& weights, int axis, size_t at) const {
    Values sum = All(weights[0]) * Get(slopes_[0][axis], at);
    for (int stage = 1; stage < kMethod.stages; ++stage) {
      sum = hn::MulAdd(All(weights[stage]), Get(slopes_[stage][axis], at), sum);
    }
    return sum;
  }

  // Returns the lanes whose moves are finite.
  HWY_INLINE LaneMask FindEnds() {
    Lanes& lanes = lanes_;
    const bool is_charted = space_.is_globe;
    const bool measures_length = setup_.measures_length;
    LaneMask finite = 0;
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      const Values signed_step = Get(lanes.step, at) * Get(lanes.direction, at);
      Values squared = All(0);
      for (int axis = 0; axis < 3; ++axis) {
        const Values move = signed_step * Combine(kMethod.weights, axis, at);
        Put(move, moves_[axis], at);
        Put(is_charted ? move : Get(lanes.position[axis], at) + move, lanes.end[axis], at);
        squared = hn::MulAdd(move, move, squared);
      }
      if (measures_length) Put(hn::Sqrt(squared), lanes.chord, at);
      finite |= BitsOf(squared < All(kInfinity), at);
    }
    if (HWY_UNLIKELY(!space_.IsEuclidean() || space_.sea)) PlaceEnds();
    return finite;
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
  HWY_NOINLINE LaneMask Check(LaneMask moving, LaneMask finite, KernelReport& report) {
    for (size_t at = 0; at < end_; at += Width()) {
      for (int axis = 0; axis < 3; ++axis)
        Put(Get(lanes_.end[axis], at), sampler_.position[axis], at);
    }
    if (space_.sea) KeepBelow(space_.sea->top_level, sampler_.position);
    PlaceInTime(1);
    report.missed[kMethod.stages] = sampler_.Check(moving & finite, report);
    return moving & ~report.missed[kMethod.stages];
  }

  // Returns the steps that stay within the walls and the length.
  HWY_INLINE Mask StaysWithinLimits(size_t at, Values& length) const {
    Mask good = hn::FirstN(Across(), Width());
    for (int axis = 0; axis < 3; ++axis) {
      const Values end = Get(lanes_.end[axis], at);
      good = hn::And(good, hn::And(end >= All(setup_.outer_walls.low[axis]),
                                   end <= All(setup_.outer_walls.high[axis])));
    }
    if (!setup_.measures_length) return good;
    length = length + Get(lanes_.chord, at);
    return hn::And(good, length < All(setup_.max_length * (1 - kLengthRounding)));
  }

  // Returns the steps that meet the tolerance, and sets `next_limit` for them.
  HWY_INLINE Mask Control(size_t at, Mask arrives, Values& next_limit) {
    const Values step = Get(lanes_.step, at);
    const Tableau::Row& weights = kMethod.error_weights;
    const Values error = step * sampler_.InCells(Combine(weights, 0, at), Combine(weights, 1, at),
                                                 Combine(weights, 2, at), at);
    Put(error, lanes_.error, at);
    const Values tolerance = All(setup_.tolerance_cells);
    next_limit = step * hn::Min(All(kStepSafety) * hn::Sqrt(hn::Sqrt(tolerance / error)), All(4));
    // A step that was cut short says little about how long the next may be.
    next_limit =
        hn::IfThenElse(arrives, hn::Max(next_limit, Get(lanes_.step_limit, at)), next_limit);
    return error <= tolerance;
  }

  HWY_INLINE void Commit(LaneMask moving, KernelReport& report) {
    const LaneMask clear = moving & ~(lanes_.met_missing_data | lanes_.blocked);
    LaneMask accepted = 0;
    for (size_t at = 0; at < end_; at += Width()) {
      const Values step = Get(lanes_.step, at);
      const Values age = Get(lanes_.age, at);
      const Values last_age = Get(lanes_.age_at_end, at);
      const Mask arrives = hn::Or(step >= last_age - age, age + step >= last_age);
      const Values new_age = hn::IfThenElse(arrives, last_age, age + step);

      Values length = Get(lanes_.length, at);
      Values next_limit = All(kInfinity);
      Mask good = hn::And(MaskOf(clear, at), StaysWithinLimits(at, length));
      good = hn::And(good, new_age > age);
      if (setup_.region) good = hn::And(good, MissesRegion(setup_, lanes_, at));
      good = hn::And(good, Get(lanes_.reach, at) <= All(kOverreach * CellsPerStep(kMethod)));
      if constexpr (kMethod.adaptive) good = hn::And(good, Control(at, arrives, next_limit));

      // A surface may have held it back.
      if (HWY_UNLIKELY(space_.is_sea))
        Put(Get(lanes_.end[2], at) - Get(lanes_.position[2], at), moves_[2], at);

      const Values steps = Get(lanes_.steps, at) + All(1);
      motion_.Accept(good, at);
      PutIf(good, new_age, lanes_.age, at);
      PutIf(good, length, lanes_.length, at);
      PutIf(good, steps, lanes_.steps, at);
      PutIf(good, next_limit, lanes_.step_limit, at);
      accepted |= BitsOf(good, at);
      report.finished |=
          BitsOf(hn::And(good, hn::Or(arrives, steps >= Get(lanes_.next_review, at))), at);
    }
    report.rejected = moving & ~accepted;
    sampler_.Conclude(accepted, report.rejected);
    for (size_t at = 0; (report.rejected | report.finished) != 0 && at < end_; at += Width()) {
      Put(sampler_.InCells(Get(moves_[0], at), Get(moves_[1], at), Get(moves_[2], at), at),
          lanes_.cells, at);
    }
  }

  FieldSampler sampler_;
  ParticleMotion motion_;
  alignas(64) std::array<LaneVectors, kMethod.stages> slopes_;
  alignas(64) LaneVectors moves_;
  alignas(64) LaneValues speed_squared_;
  alignas(64) LaneValues map_factor_;  // The greatest stretch at the start.
  std::optional<Charts> charts_;
  const KernelSetup& setup_;
  const Space space_;
  Lanes& lanes_;
  Trails* trails_;
  size_t end_;  // Past the last occupied lane.
  bool is_automatic_;
};

template <const Tableau& kMethod, Sampler FieldSampler>
KernelReport RunStepper(const KernelWork& work, typename FieldSampler::State& state) {
  Stepper<kMethod, FieldSampler, Massless> stepper(work, state);
  KernelReport report;
  do {
    ++report.iterations;
  } while (stepper.Step(report) && report.iterations < work.max_iterations);
  return report;
}

// What a LaneKernel runs, in one instruction set.
template <Sampler FieldSampler>
KernelReport RunKernel(const KernelWork& work, typename FieldSampler::State& state) {
  if (work.task == KernelTask::kSample) {
    KernelReport report{.iterations = 1};
    Stepper<kMidpoint, FieldSampler, Massless>(work, state).SampleOnly(report);
    return report;
  }
  const Integrator integrator = work.setup.integrator;
  if (integrator == Integrator::kRk2) return RunStepper<kMidpoint, FieldSampler>(work, state);
  return integrator == Integrator::kRk4 ? RunStepper<kClassical, FieldSampler>(work, state)
                                        : RunStepper<kCashKarp, FieldSampler>(work, state);
}

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
