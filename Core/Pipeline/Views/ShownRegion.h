// The part of a field that a reader is asked to output.
#pragma once

#include "Core/Paging/PagedField.h"

namespace sluice {

struct ShownRegion {
  std::vector<Box> points;    // For each structured zone.
  std::optional<Bounds> box;  // Of a mesh, which shows the pages that touch it.
};

// Collective. The points in a VTK extent, which is unset if inverted throughout, and around any
// box. Throws Error, naming the property, unless there are some.
ShownRegion RegionOf(Job& job, PagedField& field, const int* extent,
                     const std::optional<Bounds>& box);

// Collective. For each structured zone, the points of the cells that the box meets at the first
// step. In a curvilinear zone those are whole blocklets, and in a layered one whole columns.
std::vector<Box> PointsAround(Job& job, PagedField& field, const Bounds& box);

// The field's bounds, without a layered grid's heights. Those of a curvilinear grid that has not
// been searched come from its corner pages, and so may be too small.
Bounds RoughBounds(PagedField& field);

}  // namespace sluice
