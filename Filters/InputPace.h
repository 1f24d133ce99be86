// Durations that suit a tracer's input, for the panel's default.
#pragma once

#include <optional>
#include <vector>

class vtkAlgorithm;

namespace sluice {

struct InputPace {
  std::vector<double> times;
  // For an input that does not change and has been updated: how long the fastest flow on this rank
  // takes to cross its part.
  std::optional<double> crossing_time;
};

// It updates nothing, makes no collective call, and does not throw.
InputPace PaceOfInput(vtkAlgorithm* tracer);

}  // namespace sluice
