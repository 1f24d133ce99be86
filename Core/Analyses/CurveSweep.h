// The stages of tracing curves, for those who have all time steps and those who get one at a time.
#pragma once

#include "Core/Analyses/CurveTrace.h"

namespace sluice {

// All but the first two are collective. A `log` is null if no curves are kept.

// Particle number `particle` of `curves`, as it is before its first step.
Particle Released(const FlowField& field, const Releases& releases, const TracedCurves& curves,
                  int64_t particle);
std::unique_ptr<CurveLog> NewCurveLog(const FlowField& field, const TracedCurves& curves,
                                      const TraceOptions& options);

// Deals out the seeds, and makes their particles.
TracedCurves StartCurves(FlowField& field, std::vector<Seed> seeds, const Releases& releases);

// Moves the particles that have not stopped, over that part of the job's progress.
void CrossIntervals(FlowField& field, std::span<const Interval> intervals,
                    const TraceOptions& options, std::pair<double, double> progress,
                    TracedCurves& curves, CurveLog* log);

// Stops those that have paused at the end of `last`, as if the data ended there.
void StopPaused(FlowField& field, const Interval& last, TraceOptions options, TracedCurves& curves,
                CurveLog* log);

// Stops those that were never released, and gives each rank the curves that it is to output.
void EndCurves(FlowField& field, TracedCurves& curves, std::unique_ptr<CurveLog> log);

}  // namespace sluice
