#include "Core/Geometry/Curvilinear/CurvilinearGeometry.h"

#include "Core/Geometry/Curvilinear/CurvilinearKernel.h"
#include "Core/Geometry/Curvilinear/GridPoints.h"
#include "Core/Geometry/Curvilinear/Seams.h"

namespace sluice {
CurvilinearGeometry::CurvilinearGeometry(Pager& pager, PageSource& origin,
                                         const GeometryRequest& request)
    : StructuredGeometry(pager.source(), request), grid_(catalog(), velocity_, is_layered()) {
  FindPlace(request.time_step);
  const Bounds& bounds = place_.bounds;
  seed_slack_ = SeedSlack();
  space_ = SpaceOf(conventions_, bounds);
  if (conventions_.has_sea_surface && !is_layered())
    space_.sea =
        SurfaceAbove(conventions_, bounds.high[2], TopLayerThickness(origin, request.time_step));
  const bool may_close = space_.Wraps() && catalog().ZoneCount() == 1;
  const Closure closure =
      may_close ? FindClosure(grid_, origin, request.time_step, bounds, space_) : Closure();
  const auto retiling = std::make_shared<Retiling>(catalog(), closure.closed, is_layered());
  grid_.Complete(retiling, space_, closure);
  AdoptTransforms(pager, retiling, IsSurface());
}

void CurvilinearGeometry::FindPlace(uint32_t time_step) {
  Bounds& bounds = place_.bounds;
  const auto facts = source_.FactsAt(time_step);
  for (uint32_t zone = 0; zone < catalog().ZoneCount(); ++zone) {
    if (IsTraced(zone)) bounds.Include(grid_.BoundsAt(*facts, zone));
  }
  if (is_layered()) bounds.low[2] = bounds.high[2] = 0;
  if (IsSurface()) place_.is_flat = FlatAxesOf(bounds);
}

// The levels may be in either order.
double CurvilinearGeometry::TopLayerThickness(PageSource& origin, uint32_t time_step) const {
  const int64_t last = catalog().grid(0).points[2] - 1;
  if (last == 0) return 0;
  const std::vector<Vec3> ends = ReadPoints(grid_, origin, time_step, 0,
                                            {{0, 0, 0}, {0, 0, 1}, {0, 0, last}, {0, 0, last - 1}});
  const size_t top = ends[0][2] > ends[2][2] ? 0 : 2;
  return ends[top][2] - ends[top + 1][2];
}

Bounds CurvilinearGeometry::MeasureBounds(Job& job, PageSource& origin, uint32_t time_step,
                                          const std::function<void()>& serve) const {
  Bounds bounds = StructuredGeometry::MeasureBounds(job, origin, time_step, serve);
  job.Together([&] { bounds = WithoutLongitudeJump(grid_, origin, time_step, bounds); }, serve);
  return bounds;
}

// The indices need not run along the axes. So cells are taken to be of one size, and a thin grid to
// be thin where its bounds are.
FieldResolution CurvilinearGeometry::ResolutionOver(const Bounds& bounds) const {
  constexpr double kCellsAcross = 256;
  const Vec3 size = bounds.Size();
  FieldResolution resolution = ResolutionByIndices();
  resolution.cell_size = (1 / kCellsAcross) * size;
  resolution.is_curved_surface = IsSurface() && place_.is_flat == std::array<bool, 3>{};
  if (resolution.thin_axis >= 0 && !is_layered())
    resolution.thin_axis = static_cast<int>(std::ranges::min_element(size) - size.begin());
  return resolution;
}

FieldTerms CurvilinearGeometry::TermsAt(const std::array<uint32_t, 2>& time_steps) const {
  FieldTerms terms = StructuredGeometry::TermsAt(time_steps);
  terms.pages.facts = {source_.FactsAt(time_steps[0]), source_.FactsAt(time_steps[1])};
  if (const auto points = FindCoordinates(catalog().arrays))
    terms.pages.points = {*points, plain_transform_};
  terms.checks_steps = true;
  return terms;
}

std::unique_ptr<LaneKernel> CurvilinearGeometry::MakeKernel(Pager& pager) const {
  return std::make_unique<CurvilinearKernel>(*this, pager);
}

Location CurvilinearGeometry::Admit(Vec3& seed) const {
  const bool is_above_sea = space_.sea && seed[2] > space_.sea->height + seed_slack_;
  const bool is_outside = is_above_sea || !std::isfinite(seed[0] + seed[1] + seed[2]);
  return {is_outside ? Location::kOutside : Location::kUnknown};
}

CurvilinearGeometry::CellWeights CurvilinearGeometry::WeightsAt(const PageRef& page,
                                                                const Frames& frames,
                                                                const SamplePoint& point) const {
  const CellAddress address = grid_.AddressOf(point.location);
  const Trilinear shape = grid_.ShapeOf(point.location, address, frames).At(point.time_weight);
  const Vec3 local =
      WithinCell(grid_.PlaceIn(shape, space_.AtOrBelowTopLevel(point.position)).local, 0.5);
  CellWeights place{address.in_page};
  for (int own = 0; own < grid_.dimensions(); ++own)
    place.weights[grid_.part(page.zone).axes[own]] = local[own] + 0.5;
  return place;
}

}  // namespace sluice
