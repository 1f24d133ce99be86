// Traced curves and their end points as VTK data.
#pragma once

#include <vtkPolyData.h>

#include "Core/Analyses/CurveTrace.h"

namespace sluice {

// Throws Error if an array of the field would take the place of one that tracers make.
void CheckOutputNames(const FlowField& field);

// Both inside Job::Together. A rank with nothing to show still has all the arrays.
void WriteCurves(FlowField& field, TracedCurves& curves, vtkPolyData* output);
void WriteEndPoints(FlowField& field, const TracedCurves& curves, vtkPolyData* output);

}  // namespace sluice
