// Gradients in the pages of a mesh.
#pragma once

#include "Core/Sources/Derived/Gradient.h"

namespace sluice {

// As ParaView's Gradient: a point has the mean of its cells' derivatives there, and a cell those at
// its centre, from the means of a cell array at its points. In a layered mesh the result has
// levels.
std::unique_ptr<ArrayTransform> GradientInMesh(const PageSource& source, uint32_t array,
                                               const GradientProduct& product);

}  // namespace sluice
