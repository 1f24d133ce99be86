// What streamlines and pathlines keep of their particles' steps.
#pragma once

#include "Core/Analyses/CurveTrace.h"
#include "Core/Scheduling/Driver.h"

namespace sluice {

// Records the curves, and samples other arrays along them and at their ends. The points of stolen
// particles stay on this rank, in a log for their own rank among TracedCurves::logs.
class CurveObserver final : public Observer {
 public:
  // `own_log` is null if only the ends are kept.
  CurveObserver(FlowField& field, TracedCurves& curves, CurveLog* own_log)
      : field_(field), curves_(curves), own_log_(own_log) {}

  void Begin(const ParticleGroup& group, Observations& wanted) override;
  void End(const Interval& interval, const ParticleGroup& group) override;

 private:
  CurveLog* LogFor(const ParticleGroup& group);

  FlowField& field_;
  TracedCurves& curves_;
  CurveLog* own_log_;
  std::vector<int64_t> unstopped_;  // Of this rank's particles, as the interval began.
};

// Stops particles where they enter a box.
class DestinationObserver final : public Observer {
 public:
  explicit DestinationObserver(const Bounds& box) : box_(box) {}

  void Begin(const ParticleGroup& /*group*/, Observations& wanted) override {
    wanted.region = {box_, StopReason::kReachedDestination};
  }

 private:
  Bounds box_;
};

}  // namespace sluice
