// FTLE over windows of time that open and close as a simulation runs.
#pragma once

#include <list>

#include "Core/Analyses/Ftle.h"

namespace sluice {

class LiveFtle {
 public:
  // Collective. Releases the particles of a window that starts then.
  using Opener = std::function<Ftle(double start)>;

  // Windows start at `first`, and then `spacing` apart; 0 starts each as the last one closes.
  // Throws Error, naming the property.
  LiveFtle(double first, double duration, double spacing);

  // Collective. Crosses the intervals, which follow those of the last call. Returns the latest
  // window that has closed in them, if any has.
  std::optional<Ftle> Advance(FlowField& field, std::span<const Interval> intervals,
                              const Opener& open);

  [[nodiscard]] int64_t closed() const { return closed_; }

 private:
  [[nodiscard]] double NextStart(std::span<const double> times) const;

  double first_;
  double duration_;
  double spacing_;
  double next_ = 0;  // The number of the window to open next.
  int64_t closed_ = 0;
  bool has_warned_ = false;
  std::list<Ftle> open_;
};

}  // namespace sluice
