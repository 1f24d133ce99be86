// The spans of time through which particles sweep together.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "Core/Kernel/Particle.h"

namespace sluice {

// Either the time between two time steps, in the direction of travel, or a field that does not
// change and never ends.
struct Interval {
  std::array<uint32_t, 2> time_steps{};  // Equal if one time step is enough.
  double from = 0;
  double to = kInfinity;
  double frozen_weight = 0;  // Of the second time step, in a field that does not change.
  bool is_last = true;
  std::optional<double> until;  // Particles' steps end here, short of `to`.
  // Particles wait before the step that would pass this time. Unlike `until`, it changes no path.
  std::optional<double> pause;
  // In a field that does not change, `from` is the start, and time passes in this direction. With
  // 0 it stands still, also for the drifts.
  int direction = 0;

  [[nodiscard]] bool IsSteady() const { return to == kInfinity; }
  [[nodiscard]] bool IsBlended() const { return time_steps[0] != time_steps[1]; }

  // A particle's age at each end; negative before its release.
  [[nodiscard]] double AgeAtStart(const Particle& particle) const {
    return IsSteady() ? 0 : particle.direction * (from - particle.release_time);
  }
  [[nodiscard]] double AgeAtEnd(const Particle& particle) const {
    if (IsSteady() && !until) return kInfinity;
    return particle.direction * (until.value_or(to) - particle.release_time);
  }
  [[nodiscard]] double AgeAtPause(const Particle& particle) const {
    return pause ? particle.direction * (*pause - particle.release_time) : kInfinity;
  }
  // How far a time may be from `to`, and still mean it.
  [[nodiscard]] double Rounding() const {
    return 4 * std::numeric_limits<double>::epsilon() * std::abs(to) + 1e-9 * std::abs(to - from);
  }
  // The second time step's weight is frozen_weight + (age - AgeAtStart) * WeightPerAge.
  [[nodiscard]] double WeightPerAge() const { return 1 / std::abs(to - from); }
};

// The time steps that a cubic through an interval's own two also needs.
struct OuterSteps {
  int count = 0;  // Fewer than 2 in a series that is too short.
  std::array<uint32_t, 2> steps{};
  std::array<double, 2> places{};  // With the interval's own at 0 and 1.
};

// The field as it is at `time`, which lies within `times`.
Interval FrozenAt(std::span<const double> times, double time);

// The intervals from `start` to the end of the data. With fewer than two times, that is a single
// steady one; with a start at the very end, none.
std::vector<Interval> IntervalsFrom(std::span<const double> times, double start, int direction);

// Those of the intervals that begin before `time`. The last has it as its `until`, unless it ends
// there, and none is the data's last.
std::vector<Interval> IntervalsUntil(std::span<const Interval> intervals, double time);

// `offset` after the first time, or before the last when tracing backward.
// Throws Error, with the range, if that is outside the data.
double StartTime(std::span<const double> times, double offset, int direction);

// The nearest time to `time` within the data; the first if no time is given.
double ClampTime(std::span<const double> times, std::optional<double> time);

// The times of a field that may repeat, as a climatology does. After its last time step it then
// goes on to its first, one period later.
class Timeline {
 public:
  // A `period` of 0 never repeats. Throws Error, naming TimePeriod, for one that is too short.
  Timeline(std::span<const double> times, double period);

  [[nodiscard]] bool repeats() const { return period_ > 0; }
  // The same moment in the first period.
  [[nodiscard]] double Wrapped(double time) const;

  // These are as the functions above. A field that repeats has no end, so it is followed `until`.
  [[nodiscard]] double Start(double offset, int direction) const;
  [[nodiscard]] Interval FrozenAt(double time) const;
  [[nodiscard]] std::vector<Interval> IntervalsFrom(double start, int direction,
                                                    double until) const;
  // The times of its steps: all, or if it repeats, those around and between these two.
  [[nodiscard]] std::vector<double> TimesAround(double one, double other) const;
  // One on each side, or at an end of the series two on one side.
  [[nodiscard]] OuterSteps StepsAround(const Interval& interval) const;

 private:
  // Steps are counted on through the periods.
  [[nodiscard]] double TimeOf(int64_t step) const;
  [[nodiscard]] int64_t StepBefore(double time) const;
  [[nodiscard]] uint32_t StoredStep(int64_t step) const;

  std::span<const double> times_;
  double period_ = 0;
  int64_t steps_ = 0;  // In one period.
};

}  // namespace sluice
