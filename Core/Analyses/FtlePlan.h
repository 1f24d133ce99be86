// Where and when a finite-time Lyapunov exponent is sampled.
#pragma once

#include <span>

#include "Core/Grid/Bounds.h"
#include "Core/Grid/Lattice.h"

namespace sluice {

// The stored times from which `duration` stays within the data; all of them if there are fewer
// than two. Throws Error, with the valid range, if there are none.
std::vector<double> WindowStarts(std::span<const double> times, double duration, int direction);

// The points of the output. An axis with no thickness, in the bounds or in the field, gets one. For
// the others, 0 in `requested` takes the field's own resolution, thinned if that is large.
// Throws Error, naming SampleDimensions.
Index3 SampleCounts(const Index3& requested, const std::optional<Bounds>& bounds,
                    const Index3& field_points);

// An image of that many points over the bounds, or else over the field and along its axes.
// A lone point on an axis lies in the middle, or in the plane of a flat field.
Grid SampleGrid(const Index3& counts, const std::optional<Bounds>& bounds, const Grid& field);

}  // namespace sluice
