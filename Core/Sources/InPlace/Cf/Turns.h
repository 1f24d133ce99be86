// Turns: planes of 2 x 2 matrices, by rows, that rotate a velocity's first two components.
#pragma once

#include "Core/Sources/InPlace/Cf/CfAxes.h"
#include "Core/Sources/InPlace/Cf/CurvedPlane.h"

namespace sluice {

// A turn of less than this, in radians, moves a path's end by less than that share of its length.
inline constexpr double kSlightTurn = 1e-3;

// The angle from east to the grid's x, as ocean models give it. The result is false if there is
// none.
Coordinate FindGridAngle(const Placement& grid, const CfAxes& axes);

// The rotation by `sign` times the angle. Nothing unless there is an angle in radians or degrees.
std::optional<LazyArray> TurnByAngle(const Placement& grid, const Coordinate& angle, double sign);

// From components along a curvilinear grid's axes to those along its coordinates. An axis points
// the way in which its own coordinate grows, if it has one, or else its index.
LazyArray TurnByShape(const Placement& grid, const SharedPlane& plane);

// `turn`, or else the identity, wherever the plane's point is known. Elsewhere the result is NaN.
LazyArray WhereKnown(const SharedPlane& plane, std::optional<LazyArray> turn);

// Whether any of a sample of the matrices differs from the identity by more than `least`.
bool TurnsAnywhere(const LazyArray& turn, const Index3& points, double least);

LazyArray Turned(const LazyArray& velocity, const LazyArray& turn);

}  // namespace sluice
