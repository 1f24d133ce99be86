#include "Core/Geometry/Staggered/StaggeredGeometry.h"

#include "Core/Geometry/Curvilinear/Seams.h"
#include "Core/Geometry/Layered/HeightRange.h"
#include "Core/Geometry/Staggered/StaggeredKernel.h"
#include "Core/Grid/Interpolation.h"

namespace sluice {
namespace {

uint32_t PointsOfColumns(const Catalog& catalog, const ArrayInfo& faces) {
  const Grid& grid = catalog.grid(0);
  if (catalog.ZoneCount() > 1 || grid.kind != GridKind::kCurvilinear || grid.IsFlat(0) ||
      grid.IsFlat(1)) {
    throw Error("The fluxes of the ", Describe(faces), " need one curvilinear grid, with cells ",
                "along its first two indices. Set Interpolation to Linear to trace without them.");
  }
  return FindCoordinates(catalog.arrays).value_or(0);
}

}  // namespace

StaggeredGeometry::StaggeredGeometry(Pager& pager, const GeometryRequest& request,
                                     const StaggeredVelocity& faces)
    : Geometry(pager.source(), request.conventions),
      faces_(faces),
      heights_(FindHeights(catalog(), request.conventions, request.velocity)),
      points_(PointsOfColumns(catalog(), catalog().arrays[faces.array])),
      grid_(catalog(), faces.array, false) {
  place_.bounds = grid_.BoundsAt(*source_.FactsAt(request.time_step), 0);
  place_.is_flat[2] = catalog().grid(0).IsFlat(2);
  if (is_flat()) heights_.reset();
  if (heights_) place_.bounds.low[2] = place_.bounds.high[2] = 0;
  if (conventions_.period[2] > 0) throw Error("Period cannot wrap z on a staggered grid.");
  space_ = SpaceOf(conventions_, place_.bounds);
  grid_.Complete(std::make_shared<Retiling>(catalog(), std::array<bool, 3>{}, false), space_, {});
  transform_ = static_cast<const FaceFrames*>(pager.Adopt(
      std::make_unique<FaceFrames>(source_, faces.array, MissingValues(conventions_.fill_values))));
}

std::array<int64_t, 8> StaggeredGeometry::OffsetsOf(const Location& cell) const {
  const Box page = tiling().Samples(Centering::kPoints, tiling().OwnersOf(BoxAt(cell.Index())));
  const int64_t lowest = page.OffsetOf(cell.Index());
  const int64_t layer = is_flat() ? 0 : page.Size(0) * page.Size(1);
  std::array<int64_t, 8> offsets{};
  for (int corner = 0; corner < 8; ++corner)
    offsets[corner] =
        lowest + (corner & 1) + (corner >> 1 & 1) * page.Size(0) + (corner >> 2) * layer;
  return offsets;
}

std::array<Vec2, 4> StaggeredGeometry::CornersOf(const Location& cell, const Frames& frames) const {
  const std::array<int64_t, 8> offsets = OffsetsOf(cell);
  std::array<Vec2, 4> corners{};
  for (int corner = 0; corner < 4; ++corner) {
    const Vec3 point = grid_.PointAt(frames[kPointsSlot], offsets[corner]);
    corners[corner] = {point[0], point[1]};
    if (frames[kPointsSlot + 1] == nullptr) continue;
    const Vec3 later = grid_.PointAt(frames[kPointsSlot + 1], offsets[corner]);
    if (later[0] == point[0] && later[1] == point[1]) continue;
    throw Error("The columns of the staggered grid move, so its fluxes cannot be followed. Set ",
                "Interpolation to Linear to trace without them.");
  }
  return corners;
}

CornerHeights StaggeredGeometry::HeightsOf(const Location& cell, const Frames& frames,
                                           int later) const {
  const std::array<int64_t, 8> offsets = OffsetsOf(cell);
  const int slot = heights_ ? kHeightsSlot : kPointsSlot;
  const std::byte* frame = frames[frames[slot + later] != nullptr ? slot + later : slot];
  CornerHeights heights{};
  if (!heights_) {
    for (int at = 0; at < 8; ++at) heights[at] = grid_.PointAt(frame, offsets[at])[2];
    return heights;
  }
  WithScalarType(catalog().arrays[*heights_].type, [&]<class T>(T) {
    for (int at = 0; at < 8; ++at)
      heights[at] = static_cast<double>(reinterpret_cast<const T*>(frame)[offsets[at]]);
  });
  return heights;
}

Bounds StaggeredGeometry::MeasureBounds(Job& job, PageSource& origin, uint32_t time_step,
                                        const std::function<void()>& serve) const {
  Bounds bounds = place_.bounds;
  if (heights_) {
    const std::array<uint32_t, 1> zones{0};
    std::tie(bounds.low[2], bounds.high[2]) =
        MeasureHeights(job, origin, {time_step, *heights_, zones, transform_->missing()}, serve);
  }
  job.Together([&] { bounds = WithoutLongitudeJump(grid_, origin, time_step, bounds); }, serve);
  return bounds;
}

FieldResolution StaggeredGeometry::ResolutionOver(const Bounds& bounds) const {
  constexpr double kCellsAcross = 256;
  return {.cell_size = (1 / kCellsAcross) * bounds.Size(),
          .thin_axis = !is_flat() && cells()[2] == 1 ? 2 : -1,
          .has_own_z = space_.is_globe || heights_ || space_.length_per_z != 1};
}

std::vector<uint32_t> StaggeredGeometry::RequiredArrays() const {
  return heights_ ? std::vector{faces_.array, *heights_} : std::vector{faces_.array};
}

FieldTerms StaggeredGeometry::TermsAt(const std::array<uint32_t, 2>& time_steps) const {
  PageSet pages{.time_steps = time_steps,
                .values = {faces_.array, transform_},
                .points = PageSet::Array{points_},
                .facts = {source_.FactsAt(time_steps[0]), source_.FactsAt(time_steps[1])}};
  if (heights_) pages.heights = {*heights_};
  // A step aims at the next face, where the velocity jumps. From far away it would miss.
  return {
      .pages = pages, .space = &space_, .basis = &basis(), .checks_steps = true, .most_cells = 0.4};
}

std::unique_ptr<LaneKernel> StaggeredGeometry::MakeKernel(Pager& pager) const {
  return std::make_unique<StaggeredKernel>(*this, pager);
}

// One level of a sea stands for all the water above it.
Location StaggeredGeometry::Admit(Vec3& seed) const {
  if (!std::isfinite(seed[0] + seed[1] + seed[2])) return {Location::kOutside};
  if (!is_flat()) return {};
  const double level = place_.bounds.low[2];
  const double top = SurfaceAbove(conventions_, level, 0).value_or(SeaSurface{level, level}).height;
  if (seed[2] < level - SeedSlack() || seed[2] > top + SeedSlack()) return {Location::kOutside};
  seed[2] = std::clamp(seed[2], level, top);
  return {};
}

std::optional<uint64_t> StaggeredGeometry::PageAt(uint32_t /*zone*/, const Vec3& position) const {
  return PageAtIndices(tiling(), position);
}

double StaggeredGeometry::PagesPerTime(uint32_t /*zone*/, const Vec3& velocity) const {
  return PagesCrossed(tiling(), velocity);
}

PageSet StaggeredGeometry::SamplePages(uint32_t array,
                                       const std::array<uint32_t, 2>& time_steps) const {
  PageSet pages = TermsAt(time_steps).pages;
  pages.values = {array};
  return pages;
}

void StaggeredGeometry::Sample(const PageSet& pages, const PageRef& page, const Frames& frames,
                               const SamplePoint& point, double* out) const {
  const ArrayInfo& info = catalog().arrays[pages.values.number];
  Vec3 weights{};
  if (info.centering == Centering::kPoints) {
    const Footprint footprint = FootprintOf(CornersOf(point.location, frames));
    const Vec2 local =
        footprint.LocalOf(footprint.OffsetOf({point.position[0], point.position[1]}));
    const auto level = [&](size_t first) {
      return Blend(Bilinear(&HeightsOf(point.location, frames, 0)[first], local),
                   Bilinear(&HeightsOf(point.location, frames, 1)[first], local),
                   point.time_weight);
    };
    const double up = is_flat() ? 0 : (point.position[2] - level(0)) / (level(4) - level(0));
    weights = WeightsOf(WithinCell({local[0], local[1], up - 0.5}, 0.5));
  }
  const Box samples = tiling().Page(info.centering, page.page);
  for (int later = 0; later < 2 && frames[kValuesSlot + later] != nullptr; ++later) {
    const BoxView values{frames[kValuesSlot + later], samples, info.components};
    WithScalarType(info.type, [&]<class T>(T) {
      for (int component = 0; component < info.components; ++component) {
        double value = values.Interpolate<T>(point.location.Index(), weights, component);
        if (transform_->missing().IsMissing(value)) value = kNaN;
        out[component] = later == 0 ? value : Blend(out[component], value, point.time_weight);
      }
    });
  }
}

}  // namespace sluice
