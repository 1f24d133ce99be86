#include "Core/Kernel/Timeline.h"

#include <cmath>

#include "Core/Base/Error.h"
#include "Core/Grid/Times.h"

namespace sluice {

Interval FrozenAt(std::span<const double> times, double time) {
  const uint32_t step = StepAt(times, time);
  if (step + 1 >= times.size() || time <= times[step])
    return {.time_steps = {step, step}, .from = time};
  return {.time_steps = {step, step + 1},
          .from = time,
          .frozen_weight = (time - times[step]) / (times[step + 1] - times[step])};
}

std::vector<Interval> IntervalsFrom(std::span<const double> times, double start, int direction) {
  if (times.size() < 2) return {{.from = start, .direction = direction}};
  std::vector<Interval> intervals;
  const auto last = static_cast<uint32_t>(times.size() - 1);
  for (uint32_t count = 0; count < last; ++count) {
    const uint32_t from = direction > 0 ? count : last - count;
    const uint32_t to = from + direction;
    if (direction * (times[to] - start) <= 0) continue;
    intervals.push_back(
        {{from, to}, times[from], times[to], 0, count + 1 == last, {}, {}, direction});
  }
  return intervals;
}

std::vector<Interval> IntervalsUntil(std::span<const Interval> intervals, double time) {
  std::vector<Interval> before;
  for (Interval interval : intervals) {
    if (interval.direction * (time - interval.from) <= 0) break;
    interval.is_last = false;
    if (interval.IsSteady() || interval.direction * (interval.to - time) > 0) interval.until = time;
    before.push_back(interval);
  }
  return before;
}

double StartTime(std::span<const double> times, double offset, int direction) {
  if (times.size() < 2) {
    CheckNotNegative(offset, "StartOffset");
    return (times.empty() ? 0 : times[0]) + direction * offset;
  }
  const double start =
      SnapToStoredTime(times, direction > 0 ? times.front() + offset : times.back() - offset);
  if (start >= times.front() && start <= times.back()) return start;
  throw Error("StartOffset of ", offset, " starts at time ", start,
              ", outside the data, which runs from ", times.front(), " to ", times.back(),
              ". It must be from 0 to ", times.back() - times.front(), ".");
}

double ClampTime(std::span<const double> times, std::optional<double> time) {
  if (times.empty()) return 0;
  if (!time || std::isnan(*time)) return times.front();
  return SnapToStoredTime(times, std::clamp(*time, times.front(), times.back()));
}

// A last time step that is a whole period after the first stands for the first.
Timeline::Timeline(std::span<const double> times, double period) : times_(times) {
  CheckNotNegative(period, "TimePeriod");
  if (period == 0 || times.size() < 2) return;
  const double end = SnapToStoredTime(times, times.front() + period);
  if (end < times.back()) {
    throw Error("TimePeriod is ", period, ", but the data runs from ", times.front(), " to ",
                times.back(), ". It must be at least ", times.back() - times.front(), ".");
  }
  period_ = period;
  steps_ = std::ssize(times) - (end == times.back() ? 1 : 0);
}

uint32_t Timeline::StoredStep(int64_t step) const {
  return static_cast<uint32_t>((step % steps_ + steps_) % steps_);
}

double Timeline::TimeOf(int64_t step) const {
  const int64_t periods = (step - StoredStep(step)) / steps_;
  return times_[StoredStep(step)] + static_cast<double>(periods) * period_;
}

int64_t Timeline::StepBefore(double time) const {
  constexpr double kMostPeriods = 1e9;
  const double periods = std::floor((time - times_.front()) / period_);
  if (!(std::abs(periods) < kMostPeriods))
    throw Error("TimePeriod: the time ", time, " is over ", kMostPeriods, " periods away.");
  int64_t step = static_cast<int64_t>(periods) * steps_ + StepAt(times_, time - periods * period_);
  while (TimeOf(step) > time) --step;
  while (TimeOf(step + 1) <= time) ++step;
  return step;
}

double Timeline::Wrapped(double time) const {
  if (!repeats()) return time;
  const int64_t step = StepBefore(time);
  return times_[StoredStep(step)] + (time - TimeOf(step));
}

double Timeline::Start(double offset, int direction) const {
  if (!repeats()) return StartTime(times_, offset, direction);
  const double start = direction > 0 ? times_.front() + offset : times_.back() - offset;
  return SnapToStoredTime(TimesAround(start, start), start);
}

std::vector<double> Timeline::TimesAround(double one, double other) const {
  constexpr int64_t kMostSteps = 1 << 22;
  if (!repeats()) return {times_.begin(), times_.end()};
  const int64_t first = StepBefore(std::min(one, other));
  const int64_t last = StepBefore(std::max(one, other)) + 1;
  if (last - first > kMostSteps) {
    throw Error("TimePeriod: tracing from ", one, " to ", other, " would pass ", last - first,
                " time steps; the limit is ", kMostSteps, ". Shorten Duration.");
  }
  std::vector<double> times;
  for (int64_t step = first; step <= last; ++step) times.push_back(TimeOf(step));
  return times;
}

OuterSteps Timeline::StepsAround(const Interval& interval) const {
  OuterSteps outer;
  if (!interval.IsBlended()) return outer;
  const bool is_forward = interval.to > interval.from;
  const int64_t earlier = interval.time_steps[is_forward ? 0 : 1];
  const int64_t count = repeats() ? 4 : std::min<int64_t>(std::ssize(times_), 4);
  const int64_t first =
      repeats() ? earlier - 1 : std::clamp<int64_t>(earlier - 1, 0, std::ssize(times_) - count);
  const auto time_of = [&](int64_t step) { return repeats() ? TimeOf(step) : times_[step]; };
  for (int64_t step = first; step < first + count; ++step) {
    if (step == earlier || step == earlier + 1) continue;
    const double place =
        (time_of(step) - time_of(earlier)) / (time_of(earlier + 1) - time_of(earlier));
    outer.steps[outer.count] = repeats() ? StoredStep(step) : static_cast<uint32_t>(step);
    outer.places[outer.count++] = is_forward ? place : 1 - place;
  }
  return outer;
}

Interval Timeline::FrozenAt(double time) const {
  if (!repeats()) return sluice::FrozenAt(times_, time);
  Interval frozen = sluice::FrozenAt(TimesAround(time, time), time);
  for (uint32_t& step : frozen.time_steps) step = StoredStep(StepBefore(time) + step);
  return frozen;
}

std::vector<Interval> Timeline::IntervalsFrom(double start, int direction, double until) const {
  if (!repeats()) return sluice::IntervalsFrom(times_, start, direction);
  std::vector<Interval> intervals =
      sluice::IntervalsFrom(TimesAround(start, until), start, direction);
  const int64_t first = StepBefore(std::min(start, until));
  for (Interval& interval : intervals) {
    for (uint32_t& step : interval.time_steps) step = StoredStep(first + step);
  }
  return intervals;
}

}  // namespace sluice
