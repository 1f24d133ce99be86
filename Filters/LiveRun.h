// What a Live tracer keeps from one update to the next.
#pragma once

#include <vtkDataObject.h>
#include <vtkSmartPointer.h>

#include "Core/Analyses/Facets.h"
#include "Core/Analyses/LiveCurves.h"
#include "Core/Analyses/LiveFtle.h"
#include "Core/Analyses/StreakParticles.h"
#include "Core/Analyses/WatchedParticles.h"
#include "Core/Pipeline/FlowInput.h"

namespace sluice {

struct LiveStreaks {
  SeedCurves curves;
  double release_interval = 0;  // 0 until it is known.
  StreakMemory memory;
};

// Its times are the same on all ranks.
struct LiveRun {
  explicit LiveRun(double time) : first(time), reached(time), now(time) {}

  // The time at which tracing starts, `offset` after the first time, once the run has reached it.
  // Throws Error, naming StartOffset.
  std::optional<double> Start(std::span<const double> times, double offset);
  // From the time reached until now.
  [[nodiscard]] std::vector<Interval> Intervals(std::span<const double> times) const;

  void KeepOutputs(vtkInformationVector* from);
  void RestoreOutputs(vtkInformationVector* to) const;

  double first;
  double reached;
  double now;
  std::optional<double> start;
  bool is_torn = false;  // A failure has left the run between two times.
  std::optional<KeptStep> step;
  std::vector<std::optional<KeptStep>> drift_steps;
  std::shared_ptr<const std::vector<FacetBlock>> surfaces;
  std::vector<vtkSmartPointer<vtkDataObject>> outputs;  // At the time reached.

  // Only the one that suits the tracer is set, once tracing has started.
  std::optional<LiveCurves> curves;
  std::optional<LiveStreaks> streaks;
  std::optional<LiveFtle> ftle;
  std::unique_ptr<WatchedParticles> watched;
};

}  // namespace sluice
