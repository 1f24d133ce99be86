// Cells in which some corners have no velocity. Such a corner is dry, and so is every point that is
// nearer to it than to any other: the shore lies halfway. On the shore itself a point is wet.
#pragma once

#include <optional>

#include "Core/Kernel/Lanes.h"

namespace sluice {

// Bit n is the corner on the upper side of the axes whose bits are set in n. Points are given by
// their weights, which run from 0 to 1 across the cell.
using CornerSet = unsigned;
inline constexpr CornerSet kAllCorners = 0xff;

// Weights that differ by no more than this are equal but for rounding.
inline constexpr double kShoreRounding = 1e-9;

bool IsOnLand(CornerSet dry, const Vec3& weights);

// The fraction of a straight way at which it first meets land within the cell, if it does. Either
// end may lie outside the cell. It cannot slip between two dry corners that touch diagonally.
std::optional<double> FirstLandfall(CornerSet dry, const Vec3& from, const Vec3& to);

// The barrier at that landfall. `gradients` are those of the weights.
Barrier ShoreAt(double fraction, CornerSet dry, const Vec3& from, const Vec3& to,
                const Matrix3& gradients);

// A cell with both wet and dry corners, at two time steps.
struct ShoreCell {
  CornerSet dry = 0;
  std::array<std::array<Vec3, 8>, 2> velocities{};

  // From the wet corners alone, with their weights scaled to add up to 1.
  [[nodiscard]] Vec3 VelocityAt(const Vec3& weights, double time_weight) const;
  // The largest size of each component at the wet corners.
  [[nodiscard]] Vec3 Peak() const;
};

}  // namespace sluice
