// The stages of tracing curves, which stored and live tracing share.
#pragma once

#include "Core/Analyses/CurveTrace.h"
#include "Core/Scheduling/Driver.h"

namespace sluice {

// All functions but NewCurveLog are collective. A `log` is null if no curves are kept.

std::unique_ptr<CurveLog> NewCurveLog(const FlowField& field, const TracedCurves& curves,
                                      const TraceOptions& options);

// Deals out the seeds, and makes their particles.
TracedCurves StartCurves(FlowField& field, std::vector<Seed> seeds, const Releases& releases,
                         const TraceOptions& options);

// Adds the observers that the journey's options call for, and drives the particles.
void AdvanceCurves(FlowField& field, Journey journey, TracedCurves& curves, CurveLog* log);

// Stops the particles that have paused at the end of `last`, as if the data ended there.
void StopPaused(FlowField& field, const Interval& last, const TraceOptions& options,
                TracedCurves& curves, CurveLog* log);

// Stops the particles that were never released, and gives each rank the curves that it is to
// output.
void EndCurves(FlowField& field, TracedCurves& curves, std::unique_ptr<CurveLog> log);

}  // namespace sluice
