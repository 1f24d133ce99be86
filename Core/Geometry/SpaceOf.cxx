#include "Core/Geometry/SpaceOf.h"

#include "Core/Base/Error.h"

namespace sluice {

Space SpaceOf(const Conventions& conventions, const Bounds& bounds) {
  const double seconds = conventions.SecondsPerTimeUnit();
  const double meters = conventions.MetersPerLengthUnit();
  Space space{conventions.IsGeographic(), (seconds / meters) * Vec3{1, 1, 1}};
  for (int axis = 0; axis < 3; ++axis) space.period[axis] = std::max(conventions.period[axis], 0.0);
  if (conventions.vertical_unit > 0) space.velocity_scale[2] = seconds / conventions.vertical_unit;
  space.is_sea = conventions.has_sea_surface;
  space.length_per_z = conventions.MetersPerUnitOfZ() / meters;
  if (!conventions.map_scale.empty()) space.map = &conventions.map_scale;
  if (space.is_globe) {
    if (std::max(-bounds.low[1], bounds.high[1]) > kPoleDegrees + 1e-3) {
      throw Error("Coordinates is Geographic, but y runs from ", bounds.low[1], " to ",
                  bounds.high[1], ". Longitude must be x and latitude y, both in degrees.");
    }
    space.velocity_scale[0] = space.velocity_scale[1] = seconds / kMetersPerDegree;
    space.length_per_degree = kMetersPerDegree / meters;
    if (conventions.period[0] == 0) space.period[0] = kTurnDegrees;
  }
  for (int axis = 0; axis < 3; ++axis) {
    const double spare = space.period[axis] - bounds.Size()[axis];
    space.wrap_from[axis] =
        bounds.low[axis] - (std::abs(spare) > 1e-6 * space.period[axis] ? spare / 2 : 0);
  }
  return space;
}

std::optional<SeaSurface> SurfaceAbove(const Conventions& conventions, double top_level,
                                       double layer_thickness) {
  // Products of surface currents put their one level as deep as this.
  constexpr double kDeepestSurfaceMeters = 20;
  const bool is_near = -top_level <= layer_thickness ||
                       -top_level * conventions.MetersPerUnitOfZ() <= kDeepestSurfaceMeters;
  if (!conventions.has_sea_surface || !is_near) return std::nullopt;
  return SeaSurface{top_level, std::max(top_level, 0.0)};
}

}  // namespace sluice
