// Traced curves and their end points as VTK data.
#pragma once

#include <vtkPolyData.h>

#include "Core/Analyses/CurveAssembly.h"
#include "Filters/TraceRequest.h"

namespace sluice {

// Throws Error if an array of the field would take the place of one that the tracer makes.
void CheckOutputNames(const FlowField& field, const std::vector<std::string_view>& reserved);

// Adds the arrays of samples, for the caller to fill. Floats stay floats; all others are doubles.
std::vector<SampleColumn> AddSampleArrays(const FlowField& field, int64_t points, vtkPointData* to);

// Adds ParticleVelocity.
void AddOwnVelocities(const FlowField& field, std::span<const Body> bodies, vtkPointData* to);

// CheckOutputNames, for the arrays of curves and their ends.
void CheckCurveNames(const FlowField& field, const TraceOptions& options);

// Both are collective, and need the field open. They fill the output of curves and that of end
// points. A rank with nothing to show still has all the arrays.
void WriteCurvesAndEnds(TraceRequest& request, TracedCurves curves, bool warns_if_none_started);
void TraceAndWriteCurves(TraceRequest& request, SeedSet& seeds,
                         std::span<const Interval> intervals);

}  // namespace sluice
