// Pathlines that grow as a simulation runs.
#pragma once

#include "Core/Analyses/CurveTrace.h"

namespace sluice {

// All calls are collective. Each may have another FlowField, of the same grid and arrays.
class LiveCurves {
 public:
  LiveCurves(FlowField& field, std::vector<Seed> seeds, const Releases& releases,
             const TraceOptions& options);

  // Crosses the intervals, which follow those of the last call. Returns what TraceCurves would if
  // the data ended with them.
  TracedCurves Advance(FlowField& field, std::span<const Interval> intervals);

 private:
  void ForgetStrays();
  [[nodiscard]] TracedCurves Snapshot(FlowField& field, const Interval* last) const;
  // The log of those particles that have points among `particles`.
  [[nodiscard]] std::unique_ptr<CurveLog> CopyLog(std::span<const Particle> particles) const;

  TraceOptions options_;
  TracedCurves curves_;
  std::unique_ptr<CurveLog> log_;
};

}  // namespace sluice
