// Values at a page's points that are the same in every page that has the point.
#pragma once

#include "Core/Sources/Derived/ArrayTransform.h"

namespace sluice {

// For a lossy point array: the values that a reader's full output has.
std::unique_ptr<ArrayTransform> OwnersValues(const PageSource& source, uint32_t array);

// For a cell array: the plain means of one component or of kMagnitude, in doubles. Cells that are
// hidden or have no value are left out.
std::unique_ptr<ArrayTransform> PlainMeans(const PageSource& source, uint32_t array, int component);

// For the cell vectors of a mesh: their kContinuous form.
std::unique_ptr<ArrayTransform> ContinuousMeans(const PageSource& source, uint32_t array);

// For any array of a mesh: its pages in kSurfaceZone, from those of kMeshZone.
std::unique_ptr<ArrayTransform> SurfaceValues(const PageSource& source, uint32_t array);

}  // namespace sluice
