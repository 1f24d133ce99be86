#include "Core/Geometry/Geometry.h"

#include "Core/Geometry/Curvilinear/CurvilinearGeometry.h"
#include "Core/Geometry/Lattice/LatticeGeometry.h"

namespace sluice {

std::unique_ptr<const Geometry> MakeGeometry(Pager& pager, PageSource& origin,
                                             const GeometryRequest& request) {
  if (origin.catalog().IsOneStraightGrid())
    return std::make_unique<LatticeGeometry>(pager, request);
  return std::make_unique<CurvilinearGeometry>(pager, origin, request);
}

std::optional<FieldPlace> PlaceFromCatalog(const Catalog& catalog, const Conventions& conventions) {
  if (!catalog.IsOneStraightGrid() || !conventions.vertical.empty()) return std::nullopt;
  const Grid& grid = catalog.grid(0);
  const Lattice lattice(grid);
  return FieldPlace{
      lattice.basis(), lattice.Walls(), {grid.IsFlat(0), grid.IsFlat(1), grid.IsFlat(2)}};
}

bool Geometry::MayReach(const Vec3& point, int axis, const Bounds& bounds) const {
  Vec3 in_grid = point;
  if (Admit(in_grid).zone == Location::kOutside) return false;
  return (point[axis] >= bounds.low[axis] && point[axis] <= bounds.high[axis]) ||
         space_.period[axis] > 0;
}

Vec3 Geometry::OntoFlatAxes(const Vec3& point) const {
  Vec3 moved = basis().PointToGrid(point);
  for (int axis = 0; axis < 3; ++axis) {
    if (place_.is_flat[axis]) moved[axis] = place_.bounds.low[axis];
  }
  return basis().PointToWorld(moved);
}

}  // namespace sluice
