// Where on the Earth a projected or rotated grid is: by its grid mapping, or by the longitudes and
// latitudes that the file gives for its points.
#pragma once

#include "Core/Sources/InPlace/Cf/CfAxes.h"
#include "Core/Sources/InPlace/Cf/Ground.h"

namespace sluice {

struct MapRequest {
  LazyArray x_y;                     // A plane.
  std::optional<LazyArray> lon_lat;  // A plane, with NaN for those that are missing.
  bool is_in_degrees = false;
  double meters_per_unit = 0;  // Of x and y. With 0, a grid mapping may say.
  bool may_be_fitted = true;
};

struct MapOfGrid {
  std::optional<GroundMap> map;
  std::string source;              // What it was taken from, for Summary.
  std::string fault;               // Why there is no map, if the files declare one.
  std::array<double, 4> ranges{};  // The least and greatest x, then y.
  Vec2 anchor{};                   // An x and y on the Earth, near the grid's middle.

  // These all need `map` to be set.
  [[nodiscard]] MapScale Scale() const;
  [[nodiscard]] MapPlaces Places() const;
  [[nodiscard]] Vec2 OnEarth(double x, double y) const;
  // Longitudes are within half a turn of the grid's middle, so that the date line does not cut it.
  [[nodiscard]] LazyArray LonLatOf(LazyArray x_y) const;
};

// The file's own longitudes and latitudes overrule a grid mapping that puts the points far from
// them. Throws Error for a Projection that cannot be used.
MapOfGrid FindMapOfGrid(const Placement& grid, const CfAxes& axes, const MapRequest& request);

}  // namespace sluice
