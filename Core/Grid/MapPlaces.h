// Where on the Earth the points of a projected or rotated grid are.
#pragma once

#include "Core/Grid/MapTable.h"

namespace sluice {

// Each node has a unit vector from the Earth's centre, which unlike a longitude is smooth over the
// poles and the date line. Longitudes and latitudes are in degrees.
class MapPlaces : public MapTable {
 public:
  MapPlaces() = default;
  // From what numbers() gave. Throws Error if they are not such a table.
  explicit MapPlaces(std::vector<double> given) : MapTable(std::move(given), "MapPlaces") {}

  static MapPlaces Fit(const std::array<double, 4>& x_and_y_ranges,
                       const std::function<Vec2(double x, double y)>& lon_lat);

  // These two need a table that is not empty. LonLatAt gives NaN outside the table's rectangle. For
  // a longitude and latitude that it does not cover, PlaceOf gives a place outside it, or NaN.
  [[nodiscard]] Vec2 LonLatAt(double x, double y) const;
  [[nodiscard]] Vec2 PlaceOf(const Vec2& lon_lat) const;

 private:
  [[nodiscard]] Vec2 Within(const Vec2& place) const;
};

}  // namespace sluice
