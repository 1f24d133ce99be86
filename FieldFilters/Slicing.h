// Cuts a field with a plane.
#pragma once

#include "FieldFilters/CutSurface.h"

namespace sluice {

struct Plane {
  Vec3 origin;
  Vec3 normal;
};

// Collective. A plane along a side of the field gives that side, and the plane of a flat field
// gives the field.
void Slice(FieldInput& input, const Plane& plane, std::span<const uint32_t> arrays,
           vtkPolyData* output);

}  // namespace sluice
