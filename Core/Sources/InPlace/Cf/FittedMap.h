// The map that a grid is on, where a file gives only each point's longitude and latitude.
#pragma once

#include <optional>

#include "Core/Sources/InPlace/Cf/Ground.h"

namespace sluice {

struct MapPoint {
  Vec2 x_y;
  Vec2 lon_lat;
};

// Fits polynomials in x and y to the points' places in space, by least squares. That is smooth
// over poles, bridges points that are missing, and averages away the rounding of floats, which
// would swamp differences between neighbours. `ranges` has the least and greatest x, then y.
// Nothing if the points are too few, or if no smooth map comes within a small part of a cell.
std::optional<GroundMap> FitMap(std::span<const MapPoint> points,
                                const std::array<double, 4>& ranges, double meters_per_unit,
                                double cell_meters);

}  // namespace sluice
