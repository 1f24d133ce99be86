// The input of a tracer: a paged source as it is, or ordinary data cut into pages.
#pragma once

#include <optional>

#include "Core/Hierarchy/Hierarchy.h"
#include "Core/Paging/HeldSteps.h"
#include "Core/Pipeline/DistributedGrid.h"
#include "Core/Pipeline/Upstream.h"
#include "Core/Tracing/ArrayChoice.h"
#include "Core/Tracing/FlowField.h"

namespace sluice {

// This rank's copy of a step of ordinary data, for when its source has moved on.
struct KeptStep {
  Catalog catalog;
  FlowArrays arrays;
  Conventions conventions;
  double time = 0;
  std::vector<Piece> pieces{};
  std::vector<uint32_t> present{};
};

// All calls are collective, and failures throw Error on all ranks.
class FlowInput {
 public:
  struct Options {
    ArrayChoice choice;
    Conventions conventions;   // What they leave open comes from the source.
    int64_t budget_bytes = 0;  // For the pages of ordinary data.
    bool is_live = false;      // Ordinary data is then asked for the pipeline's time and no other.
    std::optional<double> pipeline_time;
    bool advances_in_time = true;
  };

  FlowInput(Job& job, vtkAlgorithm* tracer, Options options);

  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  // Throws for an input that changes with time but lists no steps to trace between.
  void RequireSteps() const;
  // The time to use when the pipeline asks for `time`.
  [[nodiscard]] double ClampTime(std::optional<double> time) const;

  // These three are for live input. The time of the step that the pipeline has come to.
  [[nodiscard]] double Now() const;
  // Before Open: makes it the step before that one.
  void ContinueFrom(const KeptStep& step);
  // After Open. Nothing for a paged source, which keeps its own steps.
  std::optional<KeptStep> TakeLatest() { return std::move(latest_); }

  // Called once. Learns the grid and the arrays from the step at `time`, looking towards
  // `direction`. Of ordinary data, it then holds only the steps of the interval being visited.
  FlowField& Open(double time, int direction);
  void Close();
  // Those in force, once it has been opened.
  [[nodiscard]] const Conventions& conventions() const { return options_.conventions; }

 private:
  void OpenPaged(uint32_t step);
  void OpenOrdinary(uint32_t step);
  [[nodiscard]] KeptStep PlanOrdinary(const DistributedGrid& data, uint32_t step) const;
  void CheckTimeUnit() const;
  void CheckPagedStep(uint32_t step) const;
  void HoldOnly(const Interval& interval);
  void Hold(uint32_t step, const DistributedGrid& data);
  [[nodiscard]] std::optional<double> TimeOf(uint32_t step) const;
  [[nodiscard]] std::string AtTime(uint32_t step) const;

  Job& job_;
  vtkAlgorithm* tracer_;
  Upstream upstream_;
  PagedHandle* paged_;
  Options options_;
  std::vector<double> times_;
  bool has_lost_steps_ = false;
  std::optional<KeptStep> earlier_;
  std::optional<KeptStep> latest_;
  double opened_at_ = 0;

  std::optional<Hierarchy::TraceLease> lease_;
  std::shared_ptr<HeldSteps> pieces_;
  std::optional<Pager> own_pager_;
  std::optional<FlowField> field_;
};

}  // namespace sluice
