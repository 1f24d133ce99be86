#include "Core/Domain/Domain.h"

#include "Core/Domain/Periods.h"
#include "Core/Domain/Sea.h"
#include "Core/Grid/Masks.h"

namespace sluice {
namespace {

constexpr int64_t kOrderPlaces = 1 << 10;  // On each axis of a mesh.

std::optional<uint32_t> FindHeights(const Catalog& catalog, const Domain::Request& request) {
  const std::string& name = request.conventions.vertical;
  if (name.empty()) return std::nullopt;
  const auto found = FindArray(catalog.arrays, name, Centering::kPoints);
  if (!found || catalog.arrays[*found].components != 1 || IsMask(catalog.arrays[*found])) {
    throw Error("VerticalCoordinate: ", Quoted(name),
                " is not a point array with one component that could hold heights.");
  }
  for (uint32_t zone = 0; zone < catalog.ZoneCount(); ++zone) {
    if (catalog.arrays[*found].IsIn(zone) || !catalog.arrays[request.velocity].IsIn(zone)) continue;
    throw Error("VerticalCoordinate: ", Describe(catalog.zones, zone), " has no ",
                Describe(catalog.arrays[*found]), ".");
  }
  if (request.conventions.period[2] > 0)
    throw Error("Period cannot wrap z when VerticalCoordinate gives it.");
  return found;
}

// The same points, with a direction matrix that only mirrors axes folded into the spacing.
Grid AlongWorldAxes(Grid grid) {
  for (int axis = 0; axis < 3; ++axis) {
    if (Abs(grid.direction[axis]) != kIdentity[axis]) {
      throw Error(
          "Period, VerticalCoordinate, a map, a sea and the globe need an image that is not "
          "turned. Apply Image Data To Point Set first.");
    }
    grid.spacing[axis] *= grid.direction[axis][axis];
  }
  grid.direction = kIdentity;
  return grid;
}

}  // namespace

Domain::Domain(Pager& pager, PageSource& origin, const Request& request)
    : source_(pager.source()),
      conventions_(request.conventions),
      velocity_(request.velocity),
      heights_(FindHeights(catalog(), request)) {
  catalog().IsOneStraightGrid() ? BuildLattice() : BuildMesh(origin, request.step);
  const VelocityForm::Recipe recipe{velocity_, VelocityToFrame(), !frame_.turned(), heights_,
                                    MissingValues(request.conventions.fill_values)};
  form_ = static_cast<const VelocityForm*>(
      pager.Adopt(std::make_unique<VelocityForm>(source_, retiling_, recipe)));
  if (!retiling_->ChangesNothing())
    plain_form_ = pager.Adopt(std::make_unique<RetiledForm>(retiling_));
}

void Domain::BuildLattice() {
  Grid grid = catalog().grid(0);
  if (heights_ && grid.IsFlat(2))
    throw Error("VerticalCoordinate needs more than one level along the grid's third index.");
  if (heights_) grid = LowestLayer(grid);
  if (heights_ || conventions_.IsGeographic() || Largest(conventions_.period) > 0 ||
      !conventions_.map_scale.empty() || conventions_.has_sea_surface)
    grid = AlongWorldAxes(grid);
  Lattice& lattice = lattice_.emplace(grid);
  frame_ = lattice.frame();
  bounds_ = lattice.Walls();
  is_flat_ = {grid.IsFlat(0), grid.IsFlat(1), grid.IsFlat(2) && !heights_};
  space_ = SpaceOf(conventions_, bounds_);
  retiling_ = std::make_shared<Retiling>(catalog(), WrapLattice(conventions_, lattice, space_),
                                         heights_.has_value());
  if (heights_) lattice.Extend(2, -kInfinity, kInfinity);
  if (heights_) return;
  space_.sea = FindSeaSurface(conventions_, lattice);
  if (space_.sea) lattice.Extend(2, bounds_.low[2], space_.sea->height);
}

void Domain::BuildMesh(PageSource& origin, uint32_t step) {
  Mesh& mesh = mesh_.emplace(catalog(), velocity_, heights_.has_value());
  const auto facts = source_.FactsAt(step);
  for (uint32_t zone = 0; zone < catalog().ZoneCount(); ++zone) {
    if (mesh.part(zone).is_traced) bounds_.Include(mesh.BoundsAt(*facts, zone));
  }
  if (heights_) bounds_.low[2] = bounds_.high[2] = 0;
  seed_slack_ = 2 * std::numeric_limits<float>::epsilon() *
                std::max(Largest(Abs(bounds_.low)), Largest(Abs(bounds_.high)));
  // On the globe, depths and degrees cannot be compared.
  const Vec3 size = Scaled(bounds_.Size(), {1, 1, conventions_.IsGeographic() ? 0.0 : 1.0});
  seed_slack_ = std::max(seed_slack_, kSeedSlackOfSize * Largest(size));
  for (int axis = 0; axis < 3 && mesh.dimensions() == 2 && !heights_; ++axis) {
    const double largest = Largest(bounds_.Size());
    const double rounding =
        std::clamp(2e-7 * std::abs(bounds_.low[axis]), 1e-9 * largest, 1e-4 * largest);
    is_flat_[axis] = bounds_.Size()[axis] <= rounding;
  }
  space_ = SpaceOf(conventions_, bounds_);
  if (!heights_) space_.sea = FindSeaSurface(conventions_, mesh, origin, step, bounds_);
  const bool may_close = space_.Wraps() && catalog().ZoneCount() == 1;
  const Closure closure = may_close ? FindClosure(mesh, origin, step, bounds_, space_) : Closure();
  retiling_ = std::make_shared<Retiling>(catalog(), closure.closed, heights_.has_value());
  mesh.Complete(retiling_, space_, closure);
}

// The world axis that two-component vectors leave out: the normal of a flat grid, else z.
int Domain::OmittedAxis() const {
  bool is_tilted = mesh_ && mesh_->dimensions() == 2 && !heights_;
  for (int flat = 2; flat >= 0 && !heights_; --flat) {
    if (!is_flat_[flat]) continue;
    for (int world = 0; world < 3; ++world) {
      if (std::abs(frame_.VectorToWorld(kIdentity[flat])[world]) > 1 - 1e-9) return world;
    }
    is_tilted = true;
    break;
  }
  if (!is_tilted) return 2;
  throw Error("Vectors: the ", Describe(catalog().arrays[velocity_]),
              " has two components, which is ambiguous on a ",
              "tilted plane. Give it all three, in world axes.");
}

Matrix3 Domain::VelocityToFrame() const {
  const ArrayInfo& array = catalog().arrays[velocity_];
  if (array.components != 2 && array.components != 3) {
    throw Error("Vectors: the ", Describe(array), " has ", array.components,
                array.components == 1 ? " component" : " components", "; a velocity has 2 or 3.");
  }
  const int omitted = array.components == 2 ? OmittedAxis() : -1;
  Matrix3 matrix{};
  for (int world = 0, component = 0; world < 3; ++world) {
    if (world == omitted) continue;
    const Vec3 column = frame_.VectorToFrame(kIdentity[world]);
    for (int axis = 0; axis < 3; ++axis)
      matrix[axis][component] = is_flat_[axis] ? 0 : column[axis];
    ++component;
  }
  return matrix;
}

Site Domain::VelocitySite(const std::array<uint32_t, 2>& steps) const {
  Site site{steps, {velocity_, form_}};
  if (!mesh_) return site;
  site.facts = {source_.FactsAt(steps[0]), source_.FactsAt(steps[1])};
  if (const auto points = FindCoordinates(catalog().arrays)) site.points = {*points, plain_form_};
  return site;
}

Site Domain::SampleSite(uint32_t array, const std::array<uint32_t, 2>& steps) const {
  Site site = VelocitySite(steps);
  // The velocity's frames have the heights, and tell which points are dry.
  if (form_->MayBeMasked(steps[0]) || form_->MayBeMasked(steps[1])) site.heights = site.values;
  site.values = {array, plain_form_};
  return site;
}

Location Domain::Admit(Vec3& seed) const {
  if (!std::isfinite(seed[0] + seed[1] + seed[2])) return {Location::kOutside};
  if (mesh_)
    return {space_.sea && seed[2] > space_.sea->height + seed_slack_ ? Location::kOutside
                                                                     : Location::kUnknown};
  for (Vec3 point : {frame_.PointToFrame(seed), frame_.PointToFrame(space_.Wrapped(seed))}) {
    if (!lattice_->Admit(point)) continue;
    seed = point;
    return {heights_ ? Location::kUnknown : 0};
  }
  return {Location::kOutside};
}

Vec3 Domain::OntoFlatAxes(const Vec3& point) const {
  Vec3 moved = frame_.PointToFrame(point);
  for (int axis = 0; axis < 3; ++axis) {
    if (is_flat_[axis]) moved[axis] = bounds_.low[axis];
  }
  return frame_.PointToWorld(moved);
}

uint64_t Domain::OrderOf(const Vec3& position) const {
  if (lattice_) return tiling(0).OwnerOf(lattice_->CellOf(position));
  return FineOrderOf(position);
}

uint64_t Domain::FineOrderOf(const Vec3& position) const {
  if (lattice_) return MortonCode(lattice_->CellOf(position));
  const Vec3 within = space_.Wrapped(position) - bounds_.low;
  Index3 place{};
  for (int axis = 0; axis < 3; ++axis) {
    const double share = bounds_.Size()[axis] > 0 ? within[axis] / bounds_.Size()[axis] : 0;
    place[axis] = share > 0 ? static_cast<int64_t>(std::min(share, 1.0) * (kOrderPlaces - 1)) : 0;
  }
  return MortonCode(place);
}

uint64_t Domain::LastOrder() const {
  const Index3 counts =
      lattice_ ? tiling(0).Blocklets().end : Index3{kOrderPlaces, kOrderPlaces, kOrderPlaces};
  return MortonCode({counts[0] - 1, counts[1] - 1, counts[2] - 1});
}

}  // namespace sluice
