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

// All calls are collective, and failures throw Error on all ranks.
class FlowInput {
 public:
  // What `conventions` leave open comes from the source. `budget_bytes` is for the pages of
  // ordinary data.
  FlowInput(Job& job, vtkAlgorithm* tracer, ArrayChoice choice, Conventions conventions,
            int64_t budget_bytes);

  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  // Throws for an input that changes with time but lists no steps to trace between.
  void RequireSteps() const;
  // The time to use when the pipeline asks for `time`.
  [[nodiscard]] double ClampTime(std::optional<double> time) const;

  // Called once. Learns the grid and the arrays from the step at `time`, looking towards
  // `direction`. Of ordinary data, it then holds only the steps of the interval being visited.
  FlowField& Open(double time, int direction);
  void Close();
  // Those in force, once it has been opened.
  [[nodiscard]] const Conventions& conventions() const { return conventions_; }

 private:
  void OpenPaged(uint32_t step);
  void OpenOrdinary(uint32_t step);
  void CheckPagedStep(uint32_t step) const;
  void HoldOnly(const Interval& interval);
  void Hold(uint32_t step, const DistributedGrid& data);
  [[nodiscard]] std::optional<double> TimeOf(uint32_t step) const;
  [[nodiscard]] std::string AtTime(uint32_t step) const;

  Job& job_;
  Upstream upstream_;
  PagedHandle* paged_;
  std::vector<double> times_;
  ArrayChoice choice_;
  Conventions conventions_;
  int64_t budget_bytes_;
  double opened_at_ = 0;

  std::optional<Hierarchy::TraceLease> lease_;
  std::shared_ptr<HeldSteps> pieces_;
  std::optional<Pager> own_pager_;
  std::optional<FlowField> field_;
};

}  // namespace sluice
