#include "Core/Geometry/Geometry.h"

#include "Core/Geometry/Curvilinear/CurvilinearGeometry.h"
#include "Core/Geometry/Lattice/LatticeGeometry.h"
#include "Core/Geometry/Staggered/StaggeredGeometry.h"
#include "Core/Geometry/Unstructured/MeshGeometry.h"

namespace sluice {
namespace {

// Positions are ordered by their places in a lattice of this many a side, over the bounds.
constexpr int64_t kOrderPlaces = 1 << 10;

void CheckCubic(const Catalog& catalog, const GeometryRequest& request, bool is_staggered) {
  const bool in_space = request.interpolation == Interpolation::kCubic;
  if (!in_space && !request.is_cubic_in_time) return;
  const char* kind = catalog.IsMesh() ? "is an unstructured mesh"
                     : is_staggered && request.interpolation == Interpolation::kAuto
                         ? "is staggered"
                     : !request.conventions.vertical.empty() ? "is layered"
                     : catalog.IsOneStraightGrid()           ? nullptr
                     : catalog.ZoneCount() > 1               ? "has several zones"
                                                             : "is curvilinear";
  if (kind == nullptr) return;
  throw Error("Set ", in_space ? "Interpolation to Auto" : "TimeInterpolation to Linear",
              ": Cubic needs one image or rectilinear grid, and the input ", kind, ".");
}

}  // namespace

std::unique_ptr<const Geometry> MakeGeometry(Pager& pager, PageSource& origin,
                                             const GeometryRequest& request) {
  const ArrayInfo velocity = origin.catalog().AtOneLevel(origin.catalog().arrays[request.velocity]);
  if (!MayBeVelocity(velocity)) {
    throw Error("Vectors: the ", Describe(velocity), " has ", velocity.components,
                velocity.components == 1 ? " component" : " components",
                "; a velocity has 2 or 3.");
  }
  if (request.interpolation == Interpolation::kConstant &&
      velocity.centering == Centering::kPoints) {
    throw Error("Interpolation is Constant, which needs cell vectors, but Vectors is the ",
                Describe(velocity), ".");
  }
  const auto faces = FindStaggered(origin.catalog().arrays, velocity);
  CheckCubic(origin.catalog(), request, faces.has_value());
  if (origin.catalog().IsMesh()) return std::make_unique<MeshGeometry>(pager, request);
  if (faces && request.interpolation == Interpolation::kAuto)
    return std::make_unique<StaggeredGeometry>(pager, request, *faces);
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

double Geometry::SeedSlack() const {
  const Bounds& bounds = place_.bounds;
  // On the globe, depths and degrees cannot be compared.
  const Vec3 size = Scaled(bounds.Size(), {1, 1, conventions_.IsGeographic() ? 0.0 : 1.0});
  return std::max(2 * std::numeric_limits<float>::epsilon() *
                      std::max(Largest(Abs(bounds.low)), Largest(Abs(bounds.high))),
                  kSeedSlackOfSize * Largest(size));
}

uint64_t Geometry::OrderOf(const Vec3& position) const {
  const Vec3 within = space_.Wrapped(position) - place_.bounds.low;
  const Vec3 size = place_.bounds.Size();
  Index3 place{};
  for (int axis = 0; axis < 3; ++axis) {
    const double share = size[axis] > 0 ? within[axis] / size[axis] : 0;
    place[axis] = share > 0 ? static_cast<int64_t>(std::min(share, 1.0) * (kOrderPlaces - 1)) : 0;
  }
  return MortonCode(place);
}

uint64_t Geometry::LastOrder() const {
  return MortonCode({kOrderPlaces - 1, kOrderPlaces - 1, kOrderPlaces - 1});
}

Vec3 Geometry::OntoFlatAxes(const Vec3& point) const {
  Vec3 moved = basis().PointToGrid(point);
  for (int axis = 0; axis < 3; ++axis) {
    if (place_.is_flat[axis]) moved[axis] = place_.bounds.low[axis];
  }
  return basis().PointToWorld(moved);
}

}  // namespace sluice
