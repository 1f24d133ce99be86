#include "Filters/SeedSet.h"

#include "Core/Pipeline/SeedInput.h"
#include "Filters/WidgetSeeds.h"

namespace sluice {

void SeedSet::PlaceIn(FlowField& field) {
  if (unplaced_widget != nullptr)
    seeds = ReadSeeds(field.job(), PointsWithinField(unplaced_widget, field));
  const Conventions& conventions = field.geometry().conventions();
  const MapPlaces& map = conventions.map_places;
  if (are_lon_lat && map.empty() && !conventions.IsGeographic()) {
    throw Error(
        "Give the seeds as x and y, or set the reader's Projection or the tracer's Coordinates: "
        "they are longitudes and "
        "latitudes, but nothing says where on the Earth the grid is.");
  }
  if (have_depths && conventions.MetersPerUnitOfZ() == 0)
    throw Error(
        "Give the seeds a z, as minus the pressure: they have depths, but the grid's z is no "
        "length.");
  for (Seed& seed : seeds) {
    if (are_lon_lat && !map.empty())
      std::ranges::copy(map.PlaceOf({seed.point[0], seed.point[1]}), seed.point.begin());
    if (have_depths) seed.point[2] = 0 - seed.point[2] / conventions.MetersPerUnitOfZ();
    if (moves_into_plane) seed.point = field.geometry().OntoFlatAxes(seed.point);
  }
}

}  // namespace sluice
