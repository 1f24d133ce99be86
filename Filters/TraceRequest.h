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

  // Set by Open, for the field data.
  FlowField* field = nullptr;
  double start_time = 0;

  FlowField& Open(double start, int direction) {
    start_time = start;
    field = &input.Open(start, direction);
    return *field;
  }
};

}  // namespace sluice
