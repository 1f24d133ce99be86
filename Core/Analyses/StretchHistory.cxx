#include "Core/Analyses/StretchHistory.h"

namespace sluice {

StretchHistory::StretchHistory(const StretchRule& rule, double duration, int64_t samples)
    : rule_(rule),
      goal_(rule.separation_factor > 0 ? std::log(rule.separation_factor) : kInfinity),
      next_age_(std::max(duration / 1000, std::numeric_limits<double>::min())),
      entries_(samples) {}

bool StretchHistory::AreAllSettled() const {
  return std::ranges::all_of(entries_, &Entry::is_settled);
}

// Between two looks, the stretch is taken to grow exponentially.
void StretchHistory::Note(int64_t sample, double age, const LogStretch& stretch) {
  Entry& entry = entries_[sample];
  if (!std::isfinite(stretch.value)) {
    entry.is_settled = true;
    if (!rule_.keeps_leaving || !stretch.has_left) entry.stretch = kNaN;
  } else if (stretch.value >= goal_) {
    const double share = (goal_ - entry.stretch) / (stretch.value - entry.stretch);
    entry = {goal_, std::lerp(entry.age, age, share), true};
  } else {
    entry = {stretch.value, age};
  }
}

void StretchHistory::Pass(double age) {
  while (next_age_ <= age) next_age_ *= 1.1;
}

StretchHistory::Result StretchHistory::ResultOf(int64_t sample) const {
  const Entry& entry = entries_[sample];
  if (std::isnan(entry.stretch) || entry.age == 0) return {kNaN, 0, false};
  if (rule_.separation_factor > 0 && !entry.is_settled) return {0, entry.age, false};
  return {entry.stretch / entry.age, entry.age, true};
}

}  // namespace sluice
