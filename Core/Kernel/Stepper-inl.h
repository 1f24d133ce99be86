// The Runge-Kutta steps of plain massless particles, which are the same on every grid.
#if defined(SLUICE_KERNEL_STEPPER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_STEPPER_INL_H
#undef SLUICE_KERNEL_STEPPER_INL_H
#else
#define SLUICE_KERNEL_STEPPER_INL_H
#endif

#include <cassert>

#include "Core/Kernel/Motion-inl.h"
#include "Core/Kernel/Physics/SamplerAdapter-inl.h"
#include "Core/Kernel/StepParts-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

// Takes the ordinary steps, and leaves those that meet a limit or an obstacle to StepRules. Lanes
// that are idle, or that have dropped out of a step, go through the same arithmetic, and masks
// discard what comes of it.
template <const Tableau& kMethod, Sampler FieldSampler>
class Stepper : StepParts<FieldSampler> {
  using Parts = StepParts<FieldSampler>;
  using Parts::charts_;
  using Parts::control_;
  using Parts::end_;
  using Parts::is_automatic_;
  using Parts::lanes_;
  using Parts::sampler_;
  using Parts::setup_;
  using Parts::space_;

 public:
  Stepper(const KernelWork& work, typename FieldSampler::State& state)
      : Parts(work, work, state), motion_(work) {}

  void SampleOnly(KernelReport& report) {
    report.halted = Stage<0>(lanes_.occupied, report);
    for (size_t at = 0; is_automatic_ && at < end_; at += Width())
      Put(sampler_.PeakRate(at), lanes_.start_rate, at);
  }

  // Returns whether every lane can go on.
  HWY_INLINE bool Step(KernelReport& report) {
    const LaneMask resumed = lanes_.AllResumed();
    assert((resumed & ~lanes_.occupied) == 0 && (resumed & lanes_.stopped) == 0);
    LaneMask moving = Stage<0>(lanes_.occupied & ~resumed, report);
    report.halted = moving & (ChooseStep() | lanes_.stopped);
    moving &= ~report.halted;
    if (Parts::trails_ != nullptr) Parts::Record(moving);
    if ((moving | resumed) == 0) return false;
    if constexpr (FieldSampler::kLooksAhead) LookAhead(moving);
    moving = LaterStages<1>(moving, report);
    const LaneMask finite = FindEnds();
    lanes_.met_missing_data = lanes_.blocked = 0;
    if (setup_.checks_steps || setup_.most_stride_cells > 0)
      moving =
          Parts::Check(kMethod.stages, moving | lanes_.resumed[kMethod.stages], finite, report);
    lanes_.resumed = {};
    Commit(moving, setup_.follows_error ? Shorten(moving & finite) : 0, report);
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
    if (HWY_UNLIKELY(space_.sea.has_value()))
      Parts::KeepBelow(space_.sea->top_level, sampler_.position);
    report.missed[kStage] = sampler_.Evaluate(kStage, wanted, report);
    Collect<kStage>();
    if (HWY_UNLIKELY(space_.map != nullptr)) Parts::ApplyMapScale(kStage, slopes_[kStage]);
    if (space_.is_globe) Parts::ChartSlopes(kStage, slopes_[kStage]);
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
    Parts::PlaceInTime(kMethod.times[kStage]);
  }

  template <int kStage>
  HWY_INLINE void Collect() {
    Lanes& lanes = lanes_;
    const Massless motion = motion_;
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
        if constexpr (FieldSampler::kTakesLongSteps) sampler_.NoteRoughness(extra, at);
      }
    }
  }

  // Sets the length of each lane's step. Returns the lanes that cannot take a step.
  HWY_INLINE LaneMask ChooseStep() {
    LaneMask able = 0;
    for (size_t at = 0; at < end_; at += Width()) {
      Values usual = All(setup_.step_size);
      if (is_automatic_) {
        usual = All(setup_.step_cells) / sampler_.PeakRate(at);
        if (space_.map != nullptr) usual = usual / Get(Parts::map_factor_, at);
      }
      Put(usual, Parts::usual_, at);
      Values step = usual;
      if constexpr (FieldSampler::kTakesLongSteps) {
        if (setup_.most_stride_cells > 0) step = hn::Max(usual, sampler_.LongestStride(at));
      }
      const Values speed_squared = Get(speed_squared_, at);
      able |= BitsOf(
          hn::And(motion_.KeepsMoving(speed_squared, at), Parts::SetStep(step, speed_squared, at)),
          at);
    }
    return ~able;
  }

  // Prefetches the cells in which the next step will end, so that they arrive during this one.
  HWY_INLINE void LookAhead(LaneMask moving) {
    const Lanes& lanes = lanes_;
    for (size_t at = 0; at < end_; at += Width()) moving &= ~BitsOf(Parts::Arrives(at), at);
    if (moving == 0) return;
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      const Values ahead = All(2) * Get(lanes.step, at) * Get(lanes.direction, at);
      for (int axis = 0; axis < 3; ++axis) {
        Put(hn::MulAdd(ahead, Get(slopes_[0][axis], at), Get(lanes.position[axis], at)),
            sampler_.position[axis], at);
      }
    }
    sampler_.Prefetch(moving);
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
    if (HWY_UNLIKELY(!space_.IsEuclidean() || space_.sea)) Parts::PlaceEnds();
    return finite;
  }

  [[nodiscard]] HWY_INLINE Values ExcessOf(const StepControl& control, size_t at) {
    const Tableau::Row& weights = kMethod.error_weights;
    const Vectors error{Combine(weights, 0, at), Combine(weights, 1, at), Combine(weights, 2, at)};
    const Values cells = Get(lanes_.step, at) * sampler_.InCells(error.x, error.y, error.z, at);
    if (!is_automatic_) return control.OfError(cells);
    Values roughness = All(0);
    LaneMask steep = 0;
    if constexpr (FieldSampler::kTakesLongSteps) {
      roughness = sampler_.Roughness(at);
      steep = sampler_.steep();
    }
    return control.OfAutomaticStep(
        kMethod,
        {Get(slopes_[0], at), Get(slopes_[kMethod.latest_stage], at), error, cells,
         Get(Parts::usual_, at), roughness, MaskOf(steep, at)},
        at);
  }

  // Sets the limits on the next tries. Returns the steps that are too long, and are tried again.
  HWY_NOINLINE LaneMask Shorten(LaneMask tried) {
    if constexpr (FieldSampler::kTakesLongSteps) {
      if (is_automatic_) sampler_.NoteNarrowCells(tried);
    }
    const StepControl control = control_;
    LaneMask too_long = 0;
    for (size_t at = 0; at < end_; at += Width()) {
      const Values excess = ExcessOf(control, at);
      const Mask again = hn::And(hn::And(MaskOf(tried, at), StepControl::IsTooLong(excess)),
                                 Parts::NewAge(at) > Get(lanes_.age, at));
      Put(control.NextLimit(excess, at), next_limit_, at);
      PutIf(again, Get(next_limit_, at), lanes_.step_limit, at);
      too_long |= BitsOf(again, at);
    }
    return too_long;
  }

  HWY_INLINE void Commit(LaneMask moving, LaneMask shortened, KernelReport& report) {
    const LaneMask clear = moving & ~(shortened | lanes_.met_missing_data | lanes_.blocked);
    LaneMask accepted = 0;
    for (size_t at = 0; at < end_; at += Width()) {
      Values length = Get(lanes_.length, at);
      const Values next_limit = setup_.follows_error ? Get(next_limit_, at) : All(kInfinity);
      Mask good = hn::And(MaskOf(clear, at), Parts::EndsWithinWalls(at));
      good = hn::And(good, Parts::MeetsNoLimit(at, length));
      good = hn::And(good, Parts::NewAge(at) > Get(lanes_.age, at));

      // A surface may have held it back.
      if (HWY_UNLIKELY(space_.is_sea))
        Put(Get(lanes_.end[2], at) - Get(lanes_.position[2], at), moves_[2], at);

      accepted |= Parts::Count(good, length, next_limit, at, report);
      motion_.Accept(good, at);
    }
    report.rejected = moving & ~(accepted | shortened);
    sampler_.Conclude(accepted, moving & ~accepted);
    for (size_t at = 0; (report.rejected | report.finished) != 0 && at < end_; at += Width()) {
      Put(sampler_.InCells(Get(moves_[0], at), Get(moves_[1], at), Get(moves_[2], at), at),
          lanes_.cells, at);
    }
  }

  Massless motion_;
  alignas(64) std::array<LaneVectors, kMethod.stages> slopes_;
  alignas(64) LaneVectors moves_;
  alignas(64) LaneValues speed_squared_;
  alignas(64) LaneValues next_limit_;
};

template <const Tableau& kMethod, Sampler FieldSampler>
HWY_NOINLINE KernelReport RunStepper(const KernelWork& work, typename FieldSampler::State& state) {
  return Iterate(Stepper<kMethod, FieldSampler>(work, state), work);
}

template <Sampler FieldSampler>
HWY_NOINLINE KernelReport RunWithBodies(const KernelWork& work,
                                        typename FieldSampler::State& state) {
  FieldSampler sampler(work, state);
  SamplerAdapter<FieldSampler> adapter(sampler, work.lanes.occupied);
  return AdvanceBodies(work, adapter);
}

// What a LaneKernel runs, in one instruction set.
template <Sampler FieldSampler>
KernelReport RunKernel(const KernelWork& work, typename FieldSampler::State& state) {
  if (work.task == KernelTask::kSample) {
    KernelReport report{.iterations = 1};
    Stepper<kMidpoint, FieldSampler>(work, state).SampleOnly(report);
    return report;
  }
  if (work.setup.physics != nullptr) return RunWithBodies<FieldSampler>(work, state);
  const Integrator integrator = work.setup.integrator;
  if (integrator == Integrator::kRk2) return RunStepper<kMidpoint, FieldSampler>(work, state);
  return integrator == Integrator::kRk4 ? RunStepper<kClassical, FieldSampler>(work, state)
                                        : RunStepper<kCashKarp, FieldSampler>(work, state);
}

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
