// Planes of matrices, by rows, that turn a velocity's first two components.
#pragma once

#include "Core/Cf/CfAxes.h"
#include "Core/Cf/CurvedPlane.h"

namespace sluice {

// A turn of less than this, in radians, moves a path's end by less than that share of its length.
inline constexpr double kSlightTurn = 1e-3;

// The angle from east to the grid's x, as ocean models give it. It may be a false one.
Coordinate FindGridAngle(const Placement& grid, const CfAxes& axes);

// By `sign` times that angle. Nothing if there is none in radians or degrees.
std::optional<LazyArray> TurnByAngle(const Placement& grid, const Coordinate& angle, double sign);

// From components along a curvilinear grid's axes to those along its coordinates. An axis points
// the way in which its own coordinate grows, if it has one, or else its index.
LazyArray TurnByShape(const Placement& grid, const SharedPlane& plane);

// The turn, or else none, where the plane has a point. Elsewhere it is NaN.
LazyArray WhereKnown(const SharedPlane& plane, std::optional<LazyArray> turn);

// Whether any of a sample of the matrices differs from the identity by more than `least`.
bool TurnsAnywhere(const LazyArray& turn, const Index3& points, double least);

LazyArray Turned(const LazyArray& velocity, const LazyArray& turn);

}  // namespace sluice
