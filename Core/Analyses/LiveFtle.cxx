#include "Core/Analyses/LiveFtle.h"

#include "Core/Analyses/FtlePlan.h"
#include "Core/Grid/Times.h"

namespace sluice {
namespace {

constexpr double kMaxOpenWindows = 1000;
constexpr double kMaxWindowNumber = 0x1p50;

}  // namespace

LiveFtle::LiveFtle(double first, double duration, double spacing)
    : first_(first), duration_(duration), spacing_(spacing > 0 ? spacing : duration) {
  WindowStarts({}, duration, 1);
  CheckNotNegative(spacing, "WindowInterval");
  if (duration_ / spacing_ <= kMaxOpenWindows) return;
  throw Error("WindowInterval of ", spacing, " would keep over ", kMaxOpenWindows,
              " windows open. It must be at least ", duration / kMaxOpenWindows, ".");
}

double LiveFtle::NextStart(std::span<const double> times) const {
  return SnapToStoredTime(times, first_ + next_ * spacing_);
}

std::optional<Ftle> LiveFtle::Advance(FlowField& field, std::span<const Interval> intervals,
                                      const Opener& open) {
  const std::span<const double> times = field.catalog().times;
  const int64_t closed_before = closed_;
  std::optional<Ftle> latest;
  for (const Interval& interval : intervals) {
    // Windows that a later one would replace at once are not traced.
    next_ = std::max(next_, std::floor((interval.to - first_ - duration_) / spacing_) - 1);
    if (next_ > kMaxWindowNumber) throw Error("Duration is too short for these time steps.");
    for (; NextStart(times) < interval.to; ++next_) open_.push_back(open(NextStart(times)));
    for (Ftle& window : open_) window.Advance(field, {&interval, 1});
    for (; !open_.empty(); open_.pop_front(), ++closed_) {
      if (duration_ > interval.to - open_.front().start_time() + interval.Rounding()) break;
      latest.emplace(std::move(open_.front()));
    }
  }
  if (closed_ > closed_before + 1 && !std::exchange(has_warned_, true)) {
    field.job().Warn(
        "Several FTLE windows closed in one update, which shows only the last. Update at every "
        "step, and make Duration and WindowInterval no shorter than a step.");
  }
  return latest;
}

}  // namespace sluice
