// Traced curves and their end points as VTK data.
#pragma once

#include <vtkPolyData.h>

#include "Core/Analyses/CurveAssembly.h"

namespace sluice {

// Throws Error if an array of the field would take the place of one that the tracer makes.
void CheckOutputNames(const FlowField& field, const std::vector<std::string_view>& reserved);

// Adds the arrays of samples, for the caller to fill. Floats stay floats; all others are doubles.
std::vector<SampleColumn> AddSampleArrays(const FlowField& field, int64_t points, vtkPointData* to);

// Both inside Job::Together. A rank with nothing to show still has all the arrays.
void WriteCurves(FlowField& field, TracedCurves& curves, vtkPolyData* output);
void WriteEndPoints(FlowField& field, const TracedCurves& curves, vtkPolyData* output);

}  // namespace sluice
