// The time scales of a tracer's input, from which the panel takes its default Duration.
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
