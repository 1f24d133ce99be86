// The input of a tracer: a paged source as it is, or in-memory data cut into pages.
#pragma once

#include <optional>

#include "Core/Analyses/ArrayChoice.h"
#include "Core/Base/TimeUnits.h"
#include "Core/Caching/SourceCaches.h"
#include "Core/Pipeline/DistributedGrid.h"
#include "Core/Pipeline/DistributedMesh.h"
#include "Core/Pipeline/Lineage.h"
#include "Core/Pipeline/Upstream.h"
#include "Core/Scheduling/FlowField.h"
#include "Core/Sources/InMemory/InMemorySource.h"
#include "Core/Sources/InMemory/MeshSource.h"

namespace sluice {

// This rank's copy of a time step of in-memory data, for when its source has moved on.
struct KeptStep {
  Catalog catalog;
  FlowArrays arrays;
  Conventions conventions;
  double time = 0;
  std::vector<Piece> pieces{};
  std::vector<uint32_t> present{};
  std::shared_ptr<const HeldMesh> mesh{};  // In place of the last two.
};

// What a tracer keeps of its in-memory input from one execution to the next.
struct InputMemory {
  MeshHolder holder;
  bool zones_change = false;  // So structured input is taken as a mesh. See ZonesChange.
};

// All calls are collective, and failures throw Error on all ranks.
class FlowInput final : private SourceHooks {
 public:
  struct Options {
    ArrayChoice choice;
    Conventions conventions;   // Those that are unset come from the source.
    int64_t budget_bytes = 0;  // For the pages of in-memory data.
    bool is_live = false;      // In-memory data is then asked for the pipeline's time and no other.
    std::optional<double> pipeline_time;
    bool advances_in_time = true;
    double time_period = 0;
    InputPlace input{};
    std::string property = "Input";  // For messages.
  };

  FlowInput(Job& job, vtkAlgorithm* tracer, Options options, InputMemory& memory);

  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  [[nodiscard]] bool is_live() const { return options_.is_live; }
  [[nodiscard]] Timeline timeline() const { return {times_, options_.time_period}; }
  // As the input states them. It may have to update in-memory input.
  [[nodiscard]] TimeUnits StatedTimeUnits();
  // The time units, without an update. Call it after Open.
  [[nodiscard]] TimeUnits KnownTimeUnits() const;
  // Throws for an input that changes with time but lists no steps to trace between.
  void RequireSteps() const;
  // The time to use when the pipeline asks for `time`.
  [[nodiscard]] double ClampTime(std::optional<double> time) const;

  // The next three calls are for live input. Now is the time that the pipeline has reached.
  [[nodiscard]] double Now() const;
  // Call it before Open. `step` becomes the time step before the one at Now.
  void ContinueFrom(const KeptStep& step);
  // Call it after Open, to keep the present time step. Nothing for a paged source, which keeps its
  // own.
  std::optional<KeptStep> TakeLatest() { return std::move(latest_); }

  // Before Open. If `other` is open and has the same paged source, this uses its caches, which it
  // alone serves and finishes.
  void ShareCachesWith(FlowInput& other);

  // Called once. Learns the grid and the arrays from the time step at `time`, looking towards
  // `direction`. Of in-memory data, it then holds only the time steps of the interval being traced.
  FlowField& Open(double time, int direction);
  void Close();
  // The conventions in force. Valid after Open.
  [[nodiscard]] const Conventions& conventions() const { return options_.conventions; }

 private:
  void Prepare(std::span<const uint32_t> time_steps) override;
  void Serve() override;
  void Finish() override;

  void OpenPaged(uint32_t step);
  void OpenInMemory(uint32_t step);
  void OpenGrids(uint32_t step, const DistributedGrid& data);
  void OpenMesh(uint32_t step, vtkDataObject* given);
  [[nodiscard]] KeptStep PlanInMemory(const std::vector<ArrayInfo>& arrays, const Conventions& own,
                                      uint32_t step) const;
  [[noreturn]] void StartOverAsMesh();
  void CheckTimeUnit() const;
  void CheckPagedStep(uint32_t step) const;
  void Hold(uint32_t step, const DistributedGrid& data);
  void Hold(uint32_t step, const DistributedMesh& data);
  [[nodiscard]] std::optional<double> TimeOf(uint32_t step) const;
  [[nodiscard]] std::string AtTime(uint32_t step) const;

  Job& job_;
  vtkAlgorithm* tracer_;
  Upstream upstream_;
  PagedHandle* paged_;
  Options options_;
  InputMemory& memory_;
  std::vector<double> times_;
  bool has_lost_steps_ = false;
  std::optional<KeptStep> earlier_;
  std::optional<KeptStep> latest_;
  double opened_at_ = 0;

  std::optional<SourceCaches::TraceLease> lease_;
  SourceCaches::TraceLease* shared_lease_ = nullptr;
  std::shared_ptr<InMemorySource> pieces_;  // At most one of these two is set.
  std::shared_ptr<MeshSource> mesh_;
  bool needs_means_ = false;  // Of the mesh's cell vectors, at its points.
  std::optional<Pager> own_pager_;
  std::optional<FlowField> field_;
};

}  // namespace sluice
