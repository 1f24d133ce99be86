// A streak mesh as VTK data.
#pragma once

#include <vtkPolyData.h>

#include "Core/Analyses/StreakMesh.h"

namespace sluice {

struct StreakView {
  const StreakMesh& mesh;
  const SeedCurves& curves;
  StreakOutput output;
  double now;
  int64_t record_every;  // For streaklines.
};

// Collective. Gives this rank its cells, with the points that they use.
void WriteStreaks(FlowField& field, const StreakView& view, vtkPolyData* output);

}  // namespace sluice
