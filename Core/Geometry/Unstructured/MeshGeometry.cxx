#include "Core/Geometry/Unstructured/MeshGeometry.h"

#include "Core/Geometry/SpaceOf.h"
#include "Core/Geometry/Unstructured/MeshKernel.h"
#include "Core/Paging/ReadPages.h"

namespace sluice {
namespace {

double MedianPageSize(const MeshScene::Side& side) {
  std::vector<double> sizes;
  for (uint32_t page = 0; page < side.index->pages.size(); ++page) {
    if (side.index->pages[page].traced_cells > 0)
      sizes.push_back(Largest(side.tree.BoundsOf(page).Size()));
  }
  std::ranges::nth_element(sizes, sizes.begin() + std::ssize(sizes) / 2);
  return sizes.empty() ? 1 : sizes[sizes.size() / 2];
}

uint32_t LargestPage(const MeshIndex& index) {
  // A point takes about this much, with its velocity at two time steps.
  constexpr uint32_t kBytesPerPoint = 48;
  const auto largest = std::ranges::max_element(index.pages, {}, [](const MeshPage& page) {
    return page.traced_cells > 0 ? page.cell_bytes + kBytesPerPoint * page.points : 0;
  });
  return static_cast<uint32_t>(largest - index.pages.begin());
}

}  // namespace

uint32_t VelocityOfMesh(const Catalog& catalog, std::span<const MeshBlock> blocks,
                        uint32_t velocity, Interpolation interpolation) {
  const auto is_structured = [](const MeshBlock& block) {
    return block.kind == BlockKind::kStructured;
  };
  const bool is_constant =
      interpolation == Interpolation::kConstant ||
      (interpolation == Interpolation::kAuto && std::ranges::all_of(blocks, is_structured));
  return HasContinuousForm(catalog.arrays[velocity]) && !is_constant ? kContinuous + velocity
                                                                     : velocity;
}

MeshGeometry::MeshGeometry(Pager& pager, const GeometryRequest& request)
    : Geometry(pager.source(), request.conventions),
      points_(FindCoordinates(catalog().arrays).value_or(0)),
      levels_(catalog().MeshLevels()) {
  if (levels_ > 1 && conventions_.vertical != catalog().conventions.vertical) {
    throw Error("Leave VerticalCoordinate empty: a layered mesh has its own heights, ",
                Quoted(catalog().conventions.vertical), ".");
  }
  if (levels_ == 1 && !conventions_.vertical.empty()) {
    throw Error("VerticalCoordinate needs a structured grid. Move the mesh's points to their ",
                "heights with Warp By Scalar instead.");
  }
  const auto index = source_.MeshAt(request.time_step, kMeshZone);
  const auto facts = source_.FactsAt(request.time_step);
  dimension_ = index->dimension;
  thin_axis_ = index->thin_axis;
  first_cells_ = facts->outlines[kMeshZone].cells_checksum;
  place_.bounds = facts->outlines[kMeshZone].bounds;
  if (dimension_ == 2) place_.is_flat = FlatAxesOf(place_.bounds);
  first_scene_ =
      SceneOf({.time_steps = {request.time_step, request.time_step}, .facts = {facts, facts}});
  page_size_ = MedianPageSize(first_scene_->sides[0]);
  seed_slack_ = SeedSlack();
  space_ = SpaceOf(conventions_, place_.bounds);
  // Cells on the seam of a global mesh stick out at both ends, and unevenly.
  const double seam = 180 * std::round(space_.wrap_from[0] / 180);
  if (space_.is_globe && place_.bounds.low[0] <= seam && seam + 360 <= place_.bounds.high[0])
    space_.wrap_from[0] = seam;

  velocity_ = VelocityOfMesh(catalog(), index->blocks, request.velocity, request.interpolation);
  if (levels_ > 1) AdoptColumns(pager);
  const MissingValues known(catalog().conventions.fill_values);
  for (const double fill : conventions_.fill_values) {
    if (!IsContinuous(velocity_) || known.IsMissing(fill)) continue;
    throw Error("FillValues: the store did not know ", fill, " as a fill value when it made the ",
                Describe(catalog().arrays[request.velocity]),
                " continuous. Set Interpolation to Constant, or store NaN in its place.");
  }
  const MeshVelocity::Recipe recipe{velocity_, ComponentsOfAxes(catalog().arrays[request.velocity]),
                                    MissingValues(conventions_.fill_values)};
  transform_ = static_cast<const MeshVelocity*>(
      pager.Adopt(std::make_unique<MeshVelocity>(source_, recipe)));
}

void MeshGeometry::AdoptColumns(Pager& pager) {
  const ArrayInfo& velocity = catalog().Array(velocity_);
  if (velocity.centering != Centering::kPoints || velocity.components != 3 * levels_ ||
      !place_.is_flat[2]) {
    throw Error("Vectors: the ", Describe(velocity),
                " does not have three components at each of the ", levels_,
                " levels of a layered mesh.");
  }
  const uint32_t heights = *FindArray(catalog().arrays, conventions_.vertical, Centering::kPoints);
  columns_ = static_cast<const ColumnFrames*>(pager.Adopt(
      std::make_unique<ColumnFrames>(source_, heights, MissingValues(conventions_.fill_values))));
  place_.is_flat[2] = false;
}

std::vector<uint32_t> MeshGeometry::RequiredArrays() const {
  return columns_ != nullptr ? std::vector{columns_->heights()} : std::vector<uint32_t>();
}

Bounds MeshGeometry::MeasureBounds(Job& job, PageSource& origin, uint32_t time_step,
                                   const std::function<void()>& serve) const {
  if (columns_ == nullptr) return place_.bounds;
  std::vector<Key> keys;
  for (uint64_t page = job.ranks().rank(); page < first_scene_->sides[0].index->pages.size();
       page += job.ranks().size())
    keys.push_back({time_step, kMeshZone, columns_->heights(), page});
  const MissingValues missing(conventions_.fill_values);
  std::vector<Bounds> of_pages(keys.size());
  const auto include = [&](size_t position, ByteView page) {
    WithScalarType(catalog().arrays[columns_->heights()].type, [&]<class T>(T) {
      for (ByteReader heights(page); !heights.rest().empty();) {
        const auto height = static_cast<double>(heights.Value<T>());
        if (!missing.IsMissingComponent(height)) of_pages[position].Include(Vec3{0, 0, height});
      }
    });
  };
  job.Together([&] { ReadPages(job, origin, keys, include); }, serve);
  Bounds all;
  for (const Bounds& of_page : of_pages) all.Include(of_page);
  all = IncludeAllRanks(job.ranks(), all);
  Bounds bounds = place_.bounds;
  bounds.low[2] = all.low[2];
  bounds.high[2] = all.high[2];
  return bounds;
}

// Nothing moves across a flat mesh, or one that is one cell thick. Two components are those of the
// other axes, or else of x and y.
std::array<int, 3> MeshGeometry::ComponentsOfAxes(const ArrayInfo& velocity) const {
  int still = thin_axis_;
  for (int axis = 0; axis < 3; ++axis) still = place_.is_flat[axis] ? axis : still;
  if (velocity.components == 2 && is_curved_surface()) {
    throw Error("Vectors: the ", Describe(velocity),
                " has two components, which is ambiguous on a ",
                "surface in space. Give it all three, in world axes.");
  }
  if (velocity.components == 2 && still < 0) still = 2;
  std::array<int, 3> components{};
  for (int axis = 0, next = 0; axis < 3; ++axis)
    components[axis] = axis == still ? -1 : velocity.components == 2 ? next++ : axis;
  return components;
}

MeshScene MeshGeometry::MakeScene(const PageSet& pages) const {
  std::array<std::shared_ptr<const MeshIndex>, 2> indexes;
  std::array<ZoneOutline, 2> outlines;
  MeshScene scene;
  for (int side = 0; side < 2; ++side) {
    indexes[side] = source_.MeshAt(pages.time_steps[side], kMeshZone);
    outlines[side] = pages.facts[side]->outlines[kMeshZone];
    if (indexes[side]->dimension < 2 || indexes[side]->pages.empty()) {
      throw Error("Input has only points or lines at step ", pages.time_steps[side],
                  ", and no cells to trace in. Apply Point Volume Interpolator or Delaunay 3D.");
    }
    if (indexes[side]->dimension != dimension_) {
      throw Error("Input changes between surfaces and volumes at step ", pages.time_steps[side],
                  ".");
    }
    if (levels_ > 1 && (dimension_ != 2 || outlines[side].checksum != outlines[0].checksum))
      throw Error("Input has levels, but is not one flat mesh that stays in its place.");
    scene.has_masked_cells |= std::ranges::any_of(indexes[side]->pages, &MeshPage::masked_cells);
  }
  if (MeshPlaces::AreTwo(pages)) {
    for (int side = 0; side < 2; ++side)
      scene.sides.push_back(
          {indexes[side], {*indexes[side], *indexes[side]}, outlines[side].bounds});
    scene.largest = PageRef::InTwoMeshes(LargestPage(*indexes[0]), LargestPage(*indexes[1]));
    return scene;
  }
  outlines[0].bounds.Include(outlines[1].bounds);
  scene.sides.push_back({indexes[0], {*indexes[0], *indexes[1]}, outlines[0].bounds});
  scene.moves = outlines[0].points_step != outlines[1].points_step;
  scene.largest = {.page = LargestPage(*indexes[0])};
  return scene;
}

std::shared_ptr<const MeshScene> MeshGeometry::SceneOf(const PageSet& pages) const {
  const ZoneOutline& first = pages.facts[0]->outlines[kMeshZone];
  const ZoneOutline& second = pages.facts[1]->outlines[kMeshZone];
  const uint64_t filing = uint64_t{first.points_step} << 32 | second.points_step;
  return scenes_.Get<MeshScene>({first.checksum, second.checksum, filing},
                                [&] { return std::make_shared<MeshScene>(MakeScene(pages)); });
}

bool MeshGeometry::CanPredictPages(const PageSet& pages) const {
  return std::ranges::all_of(pages.facts, [&](const auto& facts) {
    return facts->outlines[kMeshZone].cells_checksum == first_cells_;
  });
}

FieldResolution MeshGeometry::ResolutionOver(const Bounds& bounds) const {
  constexpr double kCellsAcross = 256;
  return {.cell_size = (1 / kCellsAcross) * bounds.Size(),
          .thin_axis = thin_axis_,
          .is_uniform_across = thin_axis_ >= 0,
          .has_own_z = levels_ > 1 || space_.is_globe || space_.length_per_z != 1,
          .is_curved_surface = is_curved_surface()};
}

FieldTerms MeshGeometry::TermsAt(const std::array<uint32_t, 2>& time_steps) const {
  PageSet pages{
      .time_steps = time_steps,
      .values = {velocity_,
                 columns_ != nullptr ? static_cast<const PageTransform*>(columns_) : transform_},
      .points = PageSet::Array{points_},
      .facts = {source_.FactsAt(time_steps[0]), source_.FactsAt(time_steps[1])}};
  pages.largest = SceneOf(pages)->largest;
  // The only edges of a mesh of the whole globe are coasts.
  const Bounds& bounds = place_.bounds;
  const bool is_global =
      space_.is_globe && bounds.Size()[0] > 350 && bounds.low[1] < -60 && bounds.high[1] > 60;
  return {.pages = pages,
          .space = &space_,
          .basis = &basis(),
          .checks_steps = true,
          .edges = is_global ? FieldTerms::Edges::kClosed : FieldTerms::Edges::kSmeared};
}

std::unique_ptr<LaneKernel> MeshGeometry::MakeKernel(Pager& pager) const {
  return std::make_unique<MeshKernel>(*this, pager);
}

// Pages' bounds overlap. The one whose centre is nearest most likely has the position.
std::optional<uint64_t> MeshGeometry::PageAt(uint32_t /*zone*/, const Vec3& position) const {
  const PageTree& tree = first_scene_->sides[0].tree;
  const Vec3 point = space_.Wrapped(position);
  std::optional<uint64_t> best;
  double nearest = kInfinity;
  for (uint32_t page = 0; (page = tree.Next({point, point}, page)) != kNoPage; ++page) {
    const double distance = Norm(point - tree.BoundsOf(page).Centre());
    if (distance < nearest) std::tie(best, nearest) = std::pair(page, distance);
  }
  return best;
}

PageSet MeshGeometry::SamplePages(uint32_t array, const std::array<uint32_t, 2>& time_steps) const {
  PageSet pages = TermsAt(time_steps).pages;
  pages.values = {array, HasLevels(array) ? columns_ : nullptr};
  return pages;
}

}  // namespace sluice
