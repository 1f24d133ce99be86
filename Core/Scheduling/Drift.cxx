#include "Core/Scheduling/Drift.h"

#include "Core/Scheduling/FlowField.h"

namespace sluice {

std::optional<double> Drift::NextTime(double time, int direction) const {
  if (options_.times.size() < 2) return std::nullopt;
  std::vector<double> around;
  if (timeline().repeats())
    around = timeline().TimesAround(time, time + direction * options_.period);
  const std::vector<double>& times = around.empty() ? options_.times : around;
  if (direction > 0) {
    const auto next = std::ranges::upper_bound(times, time);
    return next != times.end() ? std::optional(*next) : std::nullopt;
  }
  const auto next = std::ranges::lower_bound(times, time);
  return next != times.begin() ? std::optional(*std::prev(next)) : std::nullopt;
}

std::optional<Interval> Drift::At(double time) const {
  const std::vector<double>& times = options_.times;
  if (times.size() < 2) return Interval();
  if (!timeline().repeats() && !(time >= times.front() && time <= times.back()))
    return std::nullopt;
  return timeline().FrozenAt(time);
}

std::optional<DriftTerms> Drift::TermsAt(double time) const {
  const std::optional<Interval> around = At(time);
  if (!around) return std::nullopt;
  const auto [first, second] = around->time_steps;
  KernelSetup setup{field_->geometry().TermsAt(around->time_steps)};
  setup.is_blended = around->IsBlended();
  setup.weight_per_age = 1;
  double per_time = 0;
  if (setup.is_blended)
    per_time = 1 / (options_.times[second] - options_.times[first] +
                    (second < first ? options_.period : 0));
  return DriftTerms{
      &field_->geometry(),   &field_->pager(), setup, options_.factor, options_.length_ratio, time,
      around->frozen_weight, per_time};
}

}  // namespace sluice
