// The stored times of a series.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace sluice {

// Throws Error unless the times are finite and ascend strictly. `owner` starts the message.
void CheckTimes(std::span<const double> times, std::string_view owner);

// The stored time that `time` differs from only by rounding, else `time` itself. Times come back
// changed in their last digits from text files, floats and animation clocks.
double SnapToStoredTime(std::span<const double> times, double time);

// The last step at or before `time`, after snapping; the first step for an earlier time.
uint32_t StepAt(std::span<const double> times, double time);

}  // namespace sluice
