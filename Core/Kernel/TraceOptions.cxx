#include "Core/Kernel/TraceOptions.h"

#include "Core/Base/Error.h"

namespace sluice {

void TraceOptions::Check() const {
  // Below this the error estimate is all rounding, and no step could meet it.
  constexpr double kLeastTolerance = 1e-14;
  CheckNotNegative(step_size, "StepSize");
  CheckNotNegative(duration, "Duration");
  CheckNotNegative(static_cast<double>(max_steps), "MaximumSteps");
  CheckNotNegative(max_length, "MaximumLength");
  CheckNotNegative(terminal_speed, "TerminalSpeed");
  CheckNotNegative(static_cast<double>(record_every), "RecordEvery");
  CheckNotNegative(record_interval, "RecordInterval");
  CheckNotNegative(tolerance_cells, "Tolerance");
  physics.Check();
  if (FollowsError() && tolerance_cells < kLeastTolerance) {
    throw Error("Tolerance is ", tolerance_cells, "; it must be at least ", kLeastTolerance, ".");
  }
}

void TraceOptions::CheckCanCross(double span) const {
  constexpr double kMostSteps = 1e12;
  if (step_size == 0 || max_steps > 0 || span <= kMostSteps * step_size) return;
  throw Error("StepSize is ", step_size, ", so a time of ", span,
              " would take over 10^12 steps. Raise it, or set it to 0.");
}

}  // namespace sluice
