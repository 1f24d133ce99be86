#include "Core/Grid/Times.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "Core/Base/Error.h"

namespace sluice {

void CheckTimes(std::span<const double> times, std::string_view owner) {
  for (size_t step = 0; step < times.size(); ++step) {
    if (!std::isfinite(times[step])) {
      throw Error(owner, " has the time ", times[step], " at step ", step,
                  "; times must be finite.");
    }
    if (step == 0 || times[step] > times[step - 1]) continue;
    throw Error(owner, " has times that ", times[step] == times[step - 1] ? "repeat" : "go back",
                ": step ", step - 1, " is at ", times[step - 1], " and step ", step, " at ",
                times[step], ". Times must increase; remove or reorder those steps.");
  }
}

double SnapToStoredTime(std::span<const double> times, double time) {
  if (times.size() < 2) return time;
  const auto upper = std::lower_bound(times.begin() + 1, times.end() - 1, time);
  const auto at = time - *(upper - 1) < *upper - time ? upper - 1 : upper;
  const double nearest = *at;
  double interval = *upper - *(upper - 1);
  if (at != times.begin()) interval = std::min(interval, nearest - *(at - 1));
  if (at + 1 != times.end()) interval = std::min(interval, *(at + 1) - nearest);
  const double rounding = std::numeric_limits<float>::epsilon() * std::abs(nearest);
  const double slack = std::clamp(rounding, 1e-12 * interval, 1e-5 * interval);
  return std::abs(time - nearest) <= slack ? nearest : time;
}

uint32_t StepAt(std::span<const double> times, double time) {
  const auto after = std::ranges::upper_bound(times, SnapToStoredTime(times, time));
  return static_cast<uint32_t>(std::max<int64_t>(after - times.begin() - 1, 0));
}

uint32_t DropLaterTimes(std::vector<double>& times, std::optional<double> time,
                        std::string_view path) {
  if (time.has_value() == times.empty()) {
    throw Error("Append needs a time on both sides, but ", time ? Quoted(path) : "the input",
                " has none.");
  }
  const size_t steps = std::max<size_t>(times.size(), 1);
  const double first = SnapToStoredTime(times, time.value_or(0));
  times.erase(std::ranges::lower_bound(times, first), times.end());
  return static_cast<uint32_t>(steps - times.size());
}

uint32_t AddTime(std::vector<double>& times, std::optional<double> time) {
  const auto step = static_cast<uint32_t>(times.size());
  if (!time) return step;
  times.push_back(*time);
  if (!std::isfinite(*time) || (step > 0 && *time <= times[step - 1])) CheckTimes(times, "Input");
  return step;
}

}  // namespace sluice
