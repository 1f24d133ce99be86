// What one execution of a tracer works with.
#pragma once

#include <vtkInformationVector.h>

#include "Core/Pipeline/FlowInput.h"

namespace sluice {

struct TraceRequest {
  Job& job;
  FlowInput& input;
  TraceOptions options;
  std::optional<double> pipeline_time;
  vtkInformationVector* outputs;

  // Set by Open and Close, for the field data.
  FlowField* field = nullptr;
  double start_time = 0;
  TraceStatistics statistics{};

  FlowField& Open(double start, int direction) {
    start_time = start;
    field = &input.Open(start, direction);
    return *field;
  }

  // It must come before any other input is updated, which may need the same paged source.
  void Close() {
    if (field == nullptr) return;
    statistics = std::exchange(field, nullptr)->Finish();
    input.Close();
  }
};

}  // namespace sluice
