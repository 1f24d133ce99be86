#include "Core/Kernel/Timeline.h"

#include <cmath>

#include "Core/Base/Error.h"
#include "Core/Grid/Times.h"

namespace sluice {

Interval FrozenAt(std::span<const double> times, double time) {
  const uint32_t step = StepAt(times, time);
  if (step + 1 >= times.size() || time <= times[step]) return {.time_steps = {step, step}};
  return {.time_steps = {step, step + 1},
          .frozen_weight = (time - times[step]) / (times[step + 1] - times[step])};
}

std::vector<Interval> IntervalsFrom(std::span<const double> times, double start, int direction) {
  if (times.size() < 2) return {Interval()};
  std::vector<Interval> intervals;
  const auto last = static_cast<uint32_t>(times.size() - 1);
  for (uint32_t count = 0; count < last; ++count) {
    const uint32_t from = direction > 0 ? count : last - count;
    const uint32_t to = from + direction;
    if (direction * (times[to] - start) <= 0) continue;
    intervals.push_back({{from, to}, times[from], times[to], 0, count + 1 == last});
  }
  return intervals;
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

}  // namespace sluice
