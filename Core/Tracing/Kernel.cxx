#include "Core/Tracing/Kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Core/Tracing/Kernel.cxx"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "Core/Tracing/KernelSampling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {
namespace {

using Mask = hn::Mask<Across>;

HWY_INLINE LaneMask BitsOf(Mask mask, size_t at) {
  std::array<uint8_t, 8> bits{};
  hn::StoreMaskBits(Across(), mask, bits.data());
  return LaneMask{bits[0]} << at;
}

HWY_INLINE Mask MaskOf(LaneMask lanes, size_t at) {
  const std::array<uint8_t, 8> bits{static_cast<uint8_t>(lanes >> at & ((1U << Width()) - 1))};
  return hn::LoadMaskBits(Across(), bits.data());
}

HWY_INLINE void PutIf(Mask mask, Values from, LaneValues& values, size_t at) {
  Put(hn::IfThenElse(mask, from, Get(values, at)), values, at);
}

HWY_INLINE Values SquaredNorm(Values x, Values y, Values z) {
  return hn::MulAdd(x, x, hn::MulAdd(y, y, z * z));
}

// Takes the steps that need no thought. Lanes that are idle, or that have dropped out of a step,
// go through the same arithmetic, and masks discard what comes of it.
template <const Tableau& kMethod>
class Stepper {
 public:
  Stepper(const KernelSetup& setup, PageWindow& window, Lanes& lanes, Trails* trails)
      : sampler_(setup, window, lanes.occupied, std::bit_width(lanes.occupied)),
        setup_(setup),
        lanes_(lanes),
        trails_(trails),
        end_(std::bit_width(lanes.occupied)),
        is_automatic_(setup.step_size == 0) {}

  // Returns whether every lane can go on.
  HWY_INLINE bool Step(KernelReport& report) {
    LaneMask resumed = 0;
    for (const LaneMask lanes : lanes_.resumed) resumed |= lanes;
    LaneMask moving = Stage<0>(lanes_.occupied & ~resumed, report);
    report.halted = moving & (ChooseStep() | lanes_.stopped);
    moving &= ~report.halted;
    if (trails_ != nullptr) Record(moving);
    if ((moving | resumed) == 0) return false;
    LookAhead(moving);
    moving = LaterStages<1>(moving, report);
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
    for (size_t at = 0; at < end_; at += Width()) Place<kStage>(at);
    Sample* peak = kStage == 0 && is_automatic_ ? lanes_.peak.data() : nullptr;
    report.missed[kStage] =
        sampler_.Evaluate(wanted, lanes_.velocity[kStage].data(), peak, report.missed_tags.data());
    for (size_t at = 0; at < end_; at += Width()) Collect<kStage>(at);
    return wanted & ~report.missed[kStage];
  }

  template <int kStage>
  HWY_INLINE void Place(size_t at) {
    const Values step = kStage == 0 ? All(0) : Get(lanes_.step, at);
    const Values signed_step = step * Get(lanes_.direction, at);
    for (int axis = 0; axis < 3; ++axis) {
      Values position = Get(lanes_.position[axis], at);
      for (int earlier = 0; earlier < kStage; ++earlier) {
        const double share = kMethod.mix[kStage][earlier];
        if (share == 0) continue;
        position = hn::MulAdd(signed_step * All(share), Get(slopes_[earlier][axis], at), position);
      }
      Put(position, sampler_.position[axis], at);
    }
    if (!setup_.is_blended) return;
    const Values elapsed = hn::MulAdd(step, All(kMethod.times[kStage]),
                                      Get(lanes_.age, at) - Get(lanes_.age_at_start, at));
    Put(hn::MulAdd(elapsed, All(setup_.weight_per_age), All(setup_.frozen_weight)),
        sampler_.time_weight, at);
  }

  template <int kStage>
  HWY_INLINE void Collect(size_t at) {
    Values x;
    Values y;
    Values z;
    Values unused;
    hn::LoadInterleaved4(Across(), lanes_.velocity[kStage][at].data(), x, y, z, unused);
    Put(x, slopes_[kStage][0], at);
    Put(y, slopes_[kStage][1], at);
    Put(z, slopes_[kStage][2], at);
    const LaneVectors& scale = sampler_.cells_per_length;
    if constexpr (kStage == 0) {
      for (int axis = 0; axis < 3; ++axis)
        Put(Get(scale[axis], at), lanes_.cells_per_length[axis], at);
      Put(All(0), lanes_.reach, at);
    } else if (is_automatic_) {
      const Values fastest =
          hn::Max(hn::Abs(x) * Get(scale[0], at),
                  hn::Max(hn::Abs(y) * Get(scale[1], at), hn::Abs(z) * Get(scale[2], at)));
      Put(hn::Max(Get(lanes_.reach, at), fastest * Get(lanes_.step, at)), lanes_.reach, at);
    }
  }

  [[nodiscard]] HWY_INLINE Values AutomaticStep(size_t at) const {
    Values x;
    Values y;
    Values z;
    Values unused;
    hn::LoadInterleaved4(Across(), lanes_.peak[at].data(), x, y, z, unused);
    const LaneVectors& scale = lanes_.cells_per_length;
    return All(CellsPerStep(kMethod)) /
           hn::Sqrt(
               SquaredNorm(x * Get(scale[0], at), y * Get(scale[1], at), z * Get(scale[2], at)));
  }

  // Returns the lanes that cannot take one.
  HWY_INLINE LaneMask ChooseStep() {
    LaneMask able = 0;
    for (size_t at = 0; at < end_; at += Width()) {
      const Values usual = is_automatic_ ? AutomaticStep(at) : All(setup_.step_size);
      // A step stretches a little rather than leave a sliver that is only rounding.
      const Values left = Get(lanes_.age_at_end, at) - Get(lanes_.age, at);
      const Values step = hn::Min(hn::IfThenElse(left <= usual * All(1 + 1e-6), left, usual),
                                  Get(lanes_.step_limit, at));
      Put(step, lanes_.step, at);
      const LaneVectors& velocity = slopes_[0];
      const Values speed_squared =
          SquaredNorm(Get(velocity[0], at), Get(velocity[1], at), Get(velocity[2], at));
      able |= BitsOf(hn::And(speed_squared > All(setup_.terminal_speed_squared),
                             speed_squared + step < All(kInfinity)),
                     at);
    }
    return ~able;
  }

  // Has the cells where the next step will end on their way while this one is computed.
  HWY_INLINE void LookAhead(LaneMask moving) {
    for (size_t at = 0; at < end_; at += Width()) {
      const Values ahead = All(2) * Get(lanes_.step, at) * Get(lanes_.direction, at);
      for (int axis = 0; axis < 3; ++axis) {
        Put(hn::MulAdd(ahead, Get(slopes_[0][axis], at), Get(lanes_.position[axis], at)),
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

  // Zero weights take part, so that a NaN at any stage spoils the result.
  [[nodiscard]] HWY_INLINE Values Combine(const Tableau::Row& weights, int axis, size_t at) const {
    Values sum = All(weights[0]) * Get(slopes_[0][axis], at);
    for (int stage = 1; stage < kMethod.stages; ++stage) {
      sum = hn::MulAdd(All(weights[stage]), Get(slopes_[stage][axis], at), sum);
    }
    return sum;
  }

  // Finds where the steps end, and returns those that stay inside and within the length.
  HWY_INLINE Mask Finish(size_t at, Values& length) {
    const Values signed_step = Get(lanes_.step, at) * Get(lanes_.direction, at);
    Mask good = hn::FirstN(Across(), Width());
    Values chord_squared = All(0);
    for (int index = 0; index < 3; ++index) {
      const Axis& axis = setup_.lattice->axis(index);
      const Values move = signed_step * Combine(kMethod.weights, index, at);
      const Values end = Get(lanes_.position[index], at) + move;
      Put(end, lanes_.end[index], at);
      good = hn::And(
          good, hn::And(end >= All(axis.low - axis.slack), end <= All(axis.high + axis.slack)));
      chord_squared = hn::MulAdd(move, move, chord_squared);
    }
    if (setup_.max_length == kInfinity) return good;
    length = length + hn::Sqrt(chord_squared);
    return hn::And(good, length < All(setup_.max_length * (1 - kLengthRounding)));
  }

  // Returns the steps whose chords stay out of the destination, however thin it is.
  HWY_NOINLINE Mask MissesDestination(size_t at) {
    const GridFrame& frame = setup_.lattice->frame();
    const Vec3 origin = frame.PointToWorld({});
    Values enters = All(0);
    Values leaves = All(1);
    for (int world = 0; world < 3; ++world) {
      Values from = All(origin[world]);
      Values to = from;
      for (int axis = 0; axis < 3; ++axis) {
        const Values share = All(frame.VectorToWorld(kIdentity[axis])[world]);
        from = hn::MulAdd(share, Get(lanes_.position[axis], at), from);
        to = hn::MulAdd(share, Get(lanes_.end[axis], at), to);
      }
      const Values low = All(setup_.destination->low[world]);
      const Values high = All(setup_.destination->high[world]);
      const Values at_low = (low - from) / (to - from);
      const Values at_high = (high - from) / (to - from);
      const Mask is_level = to == from;
      const Values level_entry =
          hn::IfThenElse(hn::And(from >= low, from <= high), All(0), All(kInfinity));
      enters = hn::Max(enters, hn::IfThenElse(is_level, level_entry, hn::Min(at_low, at_high)));
      leaves = hn::Min(leaves, hn::IfThenElse(is_level, All(1), hn::Max(at_low, at_high)));
    }
    Put(hn::IfThenElse(enters <= leaves, enters, All(kInfinity)), lanes_.entry, at);
    return hn::Not(enters <= leaves);
  }

  // Returns the steps that meet the tolerance, and sets `next_limit` for them.
  HWY_INLINE Mask Control(size_t at, Mask arrives, Values& next_limit) {
    const Values step = Get(lanes_.step, at);
    Values error = All(0);
    for (int axis = 0; axis < 3; ++axis) {
      const Values in_cells =
          Combine(kMethod.error_weights, axis, at) * Get(lanes_.cells_per_length[axis], at);
      error = hn::Max(error, hn::Abs(in_cells) * step);
    }
    Put(error, lanes_.error, at);
    const Values tolerance = All(setup_.tolerance_cells);
    next_limit = step * hn::Min(All(kStepSafety) * hn::Sqrt(hn::Sqrt(tolerance / error)), All(4));
    // A step that was cut short says little about how long the next may be.
    next_limit =
        hn::IfThenElse(arrives, hn::Max(next_limit, Get(lanes_.step_limit, at)), next_limit);
    return error <= tolerance;
  }

  HWY_INLINE void Commit(LaneMask moving, KernelReport& report) {
    LaneMask accepted = 0;
    for (size_t at = 0; at < end_; at += Width()) {
      const Values step = Get(lanes_.step, at);
      const Values age = Get(lanes_.age, at);
      const Values last_age = Get(lanes_.age_at_end, at);
      const Mask arrives = hn::Or(step >= last_age - age, age + step >= last_age);
      const Values new_age = hn::IfThenElse(arrives, last_age, age + step);

      Values length = Get(lanes_.length, at);
      Values next_limit = All(kInfinity);
      Mask good = hn::And(MaskOf(moving, at), Finish(at, length));
      good = hn::And(good, new_age > age);
      if (setup_.destination) good = hn::And(good, MissesDestination(at));
      good = hn::And(good, Get(lanes_.reach, at) <= All(kOverreach * CellsPerStep(kMethod)));
      if constexpr (kMethod.adaptive) good = hn::And(good, Control(at, arrives, next_limit));

      const Values steps = Get(lanes_.steps, at) + All(1);
      for (int axis = 0; axis < 3; ++axis) {
        PutIf(good, Get(lanes_.end[axis], at), lanes_.position[axis], at);
      }
      PutIf(good, new_age, lanes_.age, at);
      PutIf(good, length, lanes_.length, at);
      PutIf(good, steps, lanes_.steps, at);
      PutIf(good, next_limit, lanes_.step_limit, at);
      accepted |= BitsOf(good, at);
      report.finished |= BitsOf(hn::And(good, hn::Or(arrives, steps >= All(setup_.max_steps))), at);
    }
    report.rejected = moving & ~accepted;
  }

  FieldSampler sampler_;
  alignas(64) std::array<LaneVectors, kMethod.stages> slopes_;
  const KernelSetup& setup_;
  Lanes& lanes_;
  Trails* trails_;
  size_t end_;  // Past the last occupied lane.
  bool is_automatic_;
};

template <const Tableau& kMethod>
KernelReport Run(const KernelSetup& setup, PageWindow& window, Lanes& lanes, Trails* trails,
                 int max_iterations) {
  Stepper<kMethod> stepper(setup, window, lanes, trails);
  KernelReport report;
  do {
    ++report.iterations;
  } while (stepper.Step(report) && report.iterations < max_iterations);
  return report;
}

}  // namespace

KernelReport AdvanceLanes(const KernelSetup& setup, PageWindow& window, Lanes& lanes,
                          Trails* trails, int max_iterations) {
  const auto run = setup.integrator == Integrator::kRk2   ? Run<kMidpoint>
                   : setup.integrator == Integrator::kRk4 ? Run<kClassical>
                                                          : Run<kCashKarp>;
  return run(setup, window, lanes, trails, max_iterations);
}

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sluice {

HWY_EXPORT(AdvanceLanes);

KernelReport Advance(const KernelSetup& setup, PageWindow& window, Lanes& lanes, Trails* trails,
                     int max_iterations) {
  return HWY_DYNAMIC_DISPATCH(AdvanceLanes)(setup, window, lanes, trails, max_iterations);
}

}  // namespace sluice
#endif
