// Where and when a finite-time Lyapunov exponent is sampled.
#pragma once

#include <span>

#include "Core/Scheduling/FlowField.h"

namespace sluice {

// The time steps from which `duration` stays within the data; all of them if there are fewer
// than two. Throws Error, with the valid range, if there are none.
std::vector<double> WindowStarts(std::span<const double> times, double duration, int direction,
                                 bool repeats = false);

// What is known of a field's size before it has any data.
struct FieldSize {
  Index3 points{64, 64, 64};
  bool is_guess = true;  // It is not, if the field's indices run along the world's axes.
};

// From the kinds and sizes of its zones. A curvilinear grid is taken to be flat in the world as its
// indices are.
FieldSize GuessFieldSize(std::span<const Grid> zones);

// The points of the output. An axis with no thickness, in the bounds or in the field, gets one. For
// the others, 0 in `requested` takes the field's own resolution, thinned if that is large.
// Throws Error, naming SampleDimensions.
Index3 SampleCounts(const Index3& requested, const std::optional<Bounds>& bounds,
                    const FieldSize& field);

// Collective. Throws Error if samples of these counts cannot lie in the field.
FieldPlace PlaceOfField(FlowField& field, const Index3& counts);

// An image of that many points over the bounds, or else over the field and along its axes.
// A lone point on an axis lies in the middle, or in the plane of a flat field.
Grid SampleGrid(const Index3& counts, const std::optional<Bounds>& bounds, const FieldPlace& field);

}  // namespace sluice
