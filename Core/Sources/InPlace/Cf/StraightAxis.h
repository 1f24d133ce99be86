// The coordinates along one of a grid's dimensions, and what they measure.
#pragma once

#include "Core/Sources/InPlace/Cf/Placement.h"

namespace sluice {

struct StraightAxis {
  std::string name;  // Of the variable, or else the dimension.
  std::string units;
  std::vector<double> values;
  bool is_index = false;     // Nothing says where its points are.
  bool is_reversed = false;  // The values are minus the file's, so that z points up.

  // Nothing if the units are not known.
  [[nodiscard]] std::optional<Unit> unit() const { return ParseUnit(units); }
  [[nodiscard]] bool IsIn(const Dimension& dimension) const {
    return unit() && unit()->dimension == dimension;
  }
  // Such as `minus "depth", in m`.
  [[nodiscard]] std::string Describe() const;
};

// Origin and Spacing place the points of a dimension that has no coordinate. Throws Error for a
// coordinate that is missing.
StraightAxis ReadAxis(const Placement& grid, int axis);

// Whether z is the depth below a sea's surface.
bool IsBelowSeaSurface(const Placement& grid, const StraightAxis& z);

// An image if the coordinates ascend evenly, and else a rectilinear grid.
Grid StraightGrid(const std::array<std::vector<double>, 3>& coordinates);

}  // namespace sluice
