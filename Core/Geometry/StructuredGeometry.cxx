#include "Core/Geometry/StructuredGeometry.h"

#include "Core/Geometry/Layered/HeightRange.h"

namespace sluice {

StructuredGeometry::StructuredGeometry(const PageSource& source, const GeometryRequest& request)
    : Geometry(source, request.conventions),
      velocity_(request.velocity),
      heights_(FindHeights(catalog(), request.conventions, velocity_)),
      is_cubic_(request.interpolation == Interpolation::kCubic),
      makes_continuous_((is_cubic_ || request.interpolation == Interpolation::kLinear) &&
                        HasContinuousForm(catalog().arrays[velocity_])) {}

void StructuredGeometry::AdoptTransforms(Pager& pager, std::shared_ptr<const Retiling> retiling,
                                         bool is_surface) {
  retiling_ = std::move(retiling);
  VelocityTransform::Recipe recipe{velocity_,
                                   VelocityToGrid(is_surface),
                                   !basis().turned(),
                                   heights_,
                                   MissingValues(conventions_.fill_values),
                                   makes_continuous_};
  for (int axis = 0; axis < 3 && catalog().IsOneStraightGrid(); ++axis) {
    const double period = space_.period[axis];
    recipe.wraps[axis] = retiling_->IsClosed(axis) ||
                         (period > 0 && place_.bounds.Size()[axis] > (1 - 1e-6) * period);
  }
  recipe.is_cubic = is_cubic_;
  transform_ = static_cast<const VelocityTransform*>(
      pager.Adopt(std::make_unique<VelocityTransform>(source_, retiling_, recipe)));
  if (!retiling_->ChangesNothing())
    plain_transform_ = pager.Adopt(std::make_unique<RetilingTransform>(retiling_));
}

// The world axis that two-component vectors leave out: the normal of a flat grid, else z.
int StructuredGeometry::OmittedAxis(bool is_surface) const {
  bool is_tilted = is_surface;
  for (int flat = 2; flat >= 0 && !heights_; --flat) {
    if (!place_.is_flat[flat]) continue;
    for (int world = 0; world < 3; ++world) {
      if (std::abs(basis().VectorToWorld(kIdentity[flat])[world]) > 1 - 1e-9) return world;
    }
    is_tilted = true;
    break;
  }
  if (!is_tilted) return 2;
  throw Error("Vectors: the ", Describe(catalog().arrays[velocity_]),
              " has two components, which is ambiguous on a ",
              "tilted plane. Give it all three, in world axes.");
}

Matrix3 StructuredGeometry::VelocityToGrid(bool is_surface) const {
  const ArrayInfo& array = catalog().arrays[velocity_];
  const int omitted = array.components == 2 ? OmittedAxis(is_surface) : -1;
  Matrix3 matrix{};
  for (int world = 0, component = 0; world < 3; ++world) {
    if (world == omitted) continue;
    const Vec3 column = basis().VectorToGrid(kIdentity[world]);
    for (int axis = 0; axis < 3; ++axis)
      matrix[axis][component] = place_.is_flat[axis] ? 0 : column[axis];
    ++component;
  }
  return matrix;
}

Bounds StructuredGeometry::MeasureBounds(Job& job, PageSource& origin, uint32_t time_step,
                                         const std::function<void()>& serve) const {
  Bounds bounds = place_.bounds;
  if (!heights_) return bounds;
  std::vector<uint32_t> zones;
  for (uint32_t zone = 0; zone < catalog().ZoneCount(); ++zone) {
    if (IsTraced(zone)) zones.push_back(zone);
  }
  std::tie(bounds.low[2], bounds.high[2]) =
      MeasureHeights(job, origin, {time_step, *heights_, zones, transform_->missing()}, serve);
  return bounds;
}

FieldResolution StructuredGeometry::ResolutionByIndices() const {
  FieldResolution resolution{.has_own_z = space_.is_globe || heights_ || space_.length_per_z != 1};
  const auto is_thin = [](const Zone& zone) {
    return std::ranges::count(zone.grid.points, 2) == 1;
  };
  if (place_.is_flat == std::array<bool, 3>{} && std::ranges::all_of(catalog().zones, is_thin)) {
    const Index3& points = catalog().grid(0).points;
    resolution.thin_axis = static_cast<int>(std::ranges::find(points, 2) - points.begin());
  }
  return resolution;
}

double StructuredGeometry::MostCellsForSize() const {
  // On the globe, even a steady heading is a curve.
  const double steps_across = space_.is_globe ? 256 : 32;
  int64_t points = 0;
  for (const Zone& zone : catalog().zones)
    points = std::max(points, std::ranges::max(zone.grid.points));
  return std::max(static_cast<double>(points) / steps_across, kShortStepCells / kStepSafety);
}

std::vector<uint32_t> StructuredGeometry::RequiredArrays() const {
  return heights_ ? std::vector{*heights_} : std::vector<uint32_t>();
}

FieldTerms StructuredGeometry::TermsAt(const std::array<uint32_t, 2>& time_steps) const {
  const bool is_in_cells = catalog().Array(velocity_).centering == Centering::kCells;
  return {.pages = {time_steps, {velocity_, transform_}},
          .space = &space_,
          .basis = &basis(),
          .checks_steps =
              transform_->MayBeMasked(time_steps[0]) || transform_->MayBeMasked(time_steps[1]),
          .most_cells = std::min(kUsualMostCells, MostCellsForSize()),
          .edges = is_in_cells ? FieldTerms::Edges::kSmeared : FieldTerms::Edges::kExact};
}

std::optional<uint64_t> StructuredGeometry::PageAt(uint32_t zone, const Vec3& position) const {
  return PageAtIndices(tiling(zone), position);
}

double StructuredGeometry::PagesPerTime(uint32_t zone, const Vec3& velocity) const {
  return PagesCrossed(tiling(zone), velocity);
}

PageSet StructuredGeometry::SamplePages(uint32_t array,
                                        const std::array<uint32_t, 2>& time_steps) const {
  PageSet pages = TermsAt(time_steps).pages;
  // The velocity's frames have the heights, and tell which points are dry.
  if (transform_->MayBeMasked(time_steps[0]) || transform_->MayBeMasked(time_steps[1]))
    pages.heights = pages.values;
  pages.values = {array, plain_transform_};
  return pages;
}

}  // namespace sluice
