// Finds where an array has given values.
#pragma once

#include "FieldFilters/CutSurface.h"

namespace sluice {

struct ContourRequest {
  uint32_t array = 0;  // A cell array is contoured by its means at the points.
  int component = kMagnitude;
  std::vector<double> values;
};

// Collective.
void Contour(FieldInput& input, ContourRequest request, std::span<const uint32_t> arrays,
             vtkPolyData* output);

}  // namespace sluice
