#include "Core/Domain/Sea.h"

#include "Core/Domain/GridPoints.h"

namespace sluice {
namespace {

// Products of surface currents put their one level as deep as this.
constexpr double kDeepestSurfaceMeters = 20;

std::optional<SeaSurface> SurfaceAbove(const Conventions& conventions, double top_level,
                                       double layer_thickness) {
  if (!IsNearSurface(conventions, top_level, layer_thickness)) return std::nullopt;
  return SeaSurface{top_level, std::max(top_level, 0.0)};
}

}  // namespace

bool IsNearSurface(const Conventions& conventions, double top_level, double layer_thickness) {
  return conventions.has_sea_surface &&
         (-top_level <= layer_thickness ||
          -top_level * conventions.MetersPerUnitOfZ() <= kDeepestSurfaceMeters);
}

std::optional<SeaSurface> FindSeaSurface(const Conventions& conventions, const Lattice& lattice) {
  const Axis& z = lattice.axis(2);
  return SurfaceAbove(conventions, z.high,
                      z.low < z.high ? 1 / z.Locate(z.high).cells_per_length : 0);
}

std::optional<SeaSurface> FindSeaSurface(const Conventions& conventions, const Mesh& mesh,
                                         PageSource& origin, uint32_t step, const Bounds& bounds) {
  if (!conventions.has_sea_surface) return std::nullopt;
  const int64_t last = mesh.catalog().grid(0).points[2] - 1;
  if (last == 0) return SurfaceAbove(conventions, bounds.high[2], 0);
  const std::vector<Vec3> ends =
      ReadPoints(mesh, origin, step, 0, {{0, 0, 0}, {0, 0, 1}, {0, 0, last}, {0, 0, last - 1}});
  const size_t top = ends[0][2] > ends[2][2] ? 0 : 2;
  return SurfaceAbove(conventions, bounds.high[2], ends[top][2] - ends[top + 1][2]);
}

}  // namespace sluice
