// The stored times of a series.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace sluice {

// Throws Error unless the times are finite and ascend strictly. `owner` starts the message.
void CheckTimes(std::span<const double> times, std::string_view owner);

// The stored time that `time` differs from only by rounding, else `time` itself. Times come back
// changed in their last digits from text files, floats and animation clocks.
double SnapToStoredTime(std::span<const double> times, double time);

// The last step at or before `time`, after snapping; the first step for an earlier time.
uint32_t StepAt(std::span<const double> times, double time);

// The two functions below are for writers, and throw Error for a time that does not fit the series.
// A series with no times has one step.

// Drops the times at or after `time`, before appending to the data set at `path`. Returns how many
// steps that replaces.
uint32_t DropLaterTimes(std::vector<double>& times, std::optional<double> time,
                        std::string_view path);
// Returns the new step's number.
uint32_t AddTime(std::vector<double>& times, std::optional<double> time);

}  // namespace sluice
