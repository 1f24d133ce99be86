// What one execution of a tracer works with.
#pragma once

#include <vtkInformationVector.h>

#include "Core/Pipeline/DriftInputs.h"
#include "Core/Pipeline/StartDate.h"
#include "Filters/LiveRun.h"
#include "Filters/SeedSet.h"

namespace sluice {

struct TraceRequest {
  Job& job;
  FlowInput& input;
  DriftInputs& drifts;
  TraceOptions options;
  std::optional<double> pipeline_time;
  vtkInformationVector* outputs;
  LiveRun* live = nullptr;
  std::shared_ptr<const std::vector<FacetBlock>> surfaces{};  // The Boundaries or Regions, if any.

  // Set by Open and Close, for the field data.
  FlowField* field = nullptr;
  double start_time = 0;
  std::optional<double> shown_time{};  // Of the outputs, if that is not the start.
  TraceStatistics statistics{};

  // The StartOffset that a tracer's two properties amount to. Collective.
  [[nodiscard]] double StartOffset(const std::string& date, double offset, int direction) const {
    if (date.empty()) return offset;
    const bool is_live = live != nullptr;
    return OffsetOfStart({date, offset, direction, is_live || input.timeline().repeats()},
                         is_live ? std::vector{live->first} : input.times(),
                         input.StatedTimeUnits());
  }

  FlowField& Open(double start, int direction) {
    start_time = start;
    field = &input.Open(start, direction);
    drifts.Open(input, *field);
    return *field;
  }

  // A failure before this call returns leaves the run as it was, to go on with the next time step.
  FlowField& OpenLive() {
    Open(live->reached, 1);
    live->is_torn = true;
    start_time = live->start.value_or(live->first);
    shown_time = live->now;
    return *field;
  }

  // Call it before any other input is updated, since that input may need the same paged source.
  void Close() {
    if (field == nullptr) return;
    statistics = std::exchange(field, nullptr)->Finish();
    input.Close();
    drifts.Close();
  }
};

}  // namespace sluice
