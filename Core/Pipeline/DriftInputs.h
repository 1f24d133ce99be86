// A tracer's Drift inputs, whose velocities are added to that of its first input.
#pragma once

#include <deque>

#include "Core/Pipeline/FlowInput.h"

namespace sluice {

// All calls are collective, and failures throw Error on all ranks.
class DriftInputs {
 public:
  struct Options {
    std::vector<double> factors;       // One for each input, or one for all, or none for 1.
    std::vector<std::string> vectors;  // Likewise; an empty name takes the obvious velocity.
    FlowInput::Options of_first;
    bool has_time_limit = false;
  };

  // `memories` last from one execution to the next.
  DriftInputs(Job& job, vtkAlgorithm* tracer, const Options& options,
              std::deque<InputMemory>& memories);

  // For a live run; see FlowInput. There is one for each input.
  void ContinueFrom(const std::vector<std::optional<KeptStep>>& steps);
  std::vector<std::optional<KeptStep>> TakeLatest();

  // Adds them to the field that `first` has just opened. Close that before these.
  void Open(FlowInput& first, FlowField& field);
  void Close();

 private:
  struct Input {
    // Its messages must not be taken for another input's, so it has ranks of its own.
    std::unique_ptr<Job> job;
    std::unique_ptr<FlowInput> flow;
    std::string name;
  };

  [[nodiscard]] Drift::Options TermsOf(size_t at, FlowInput& first) const;
  [[nodiscard]] static std::vector<double> TimesOf(const Input& input, FlowInput& first);

  Job& job_;
  Options options_;
  std::vector<Input> inputs_;
};

}  // namespace sluice
