#include "Readers/ZonesView.h"

#include <vtkFieldData.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPointData.h>
#include <vtkUnsignedCharArray.h>

#include "Core/Grid/MissingValues.h"
#include "Core/Pipeline/BlockTree.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkFieldData.h"
#include "Core/Pipeline/VtkGrids.h"
#include "Core/Pipeline/ZoneFieldData.h"
#include "Readers/WideRanges.h"

namespace sluice {

namespace {

// Puts each point at its height, where tracers take it to be. A point with no height is at zero.
void LiftPoints(const Grid& grid, const std::string& vertical, vtkDataSet* output) {
  vtkDataArray* heights = output->GetPointData()->GetArray(vertical.c_str());
  const ArrayInfo info{"", Centering::kPoints, ScalarType::kFloat64, 3};
  const auto lifted = NewArray(info, grid.PointBox().Count());
  Vec3* points = DataOf<Vec3>(lifted);
  for (int64_t at = 0; at < grid.PointBox().Count(); ++at) {
    if (grid.kind == GridKind::kCurvilinear) {
      output->GetPoint(at, points[at].data());
    } else {
      points[at] = grid.PointAt(grid.PointBox().IndexAt(at));
    }
    const double height = heights != nullptr ? heights->GetComponent(at, 0) : kNaN;
    points[at][2] = MissingValues().IsMissingComponent(height) ? 0 : height;
  }
  AttachToDataSet(output, info, lifted);
}

// A cell whose corners' longitudes are on both sides of their seam would be drawn across the map.
void HideSeamCells(const Grid& grid, vtkDataSet* output) {
  const Box points = grid.PointBox();
  const Box cells = grid.Samples(Centering::kCells, points);
  ForEachIndex(cells, [&](const Index3& cell) {
    Bounds corners;
    ForEachIndex(Intersection(points, {cell, {cell[0] + 2, cell[1] + 2, cell[2] + 1}}),
                 [&](const Index3& at) {
                   Vec3 point{};
                   output->GetPoint(points.OffsetOf(at), point.data());
                   corners.Include(point);
                 });
    if (!(corners.Size()[0] > 180)) return;
    if (output->GetCellGhostArray() == nullptr) output->AllocateCellGhostArray();
    output->GetCellGhostArray()->SetValue(cells.OffsetOf(cell), vtkDataSetAttributes::HIDDENCELL);
  });
}

}  // namespace

bool ZonesView::IsLayered(uint32_t zone) const {
  const Catalog& catalog = field_->catalog();
  if (catalog.conventions.vertical.empty()) return false;
  const auto heights = FindArray(catalog.arrays, catalog.conventions.vertical, Centering::kPoints);
  return heights && catalog.arrays[*heights].IsIn(zone);
}

Grid ZonesView::ShownGrid(uint32_t zone, const Box& points) const {
  Grid shown = Crop(grid(zone), points);
  if (!IsLayered(zone)) return shown;
  return {GridKind::kCurvilinear, shown.first_index, shown.points};
}

ZonesView::ZonesView(std::shared_ptr<PagedField> field, const int* region,
                     std::optional<PreviewSource> previews)
    : field_(std::move(field)), previews_(std::move(previews)) {
  const Catalog& catalog = field_->catalog();
  for (const Box& points : PointsInRegion(catalog, region))
    zones_.push_back({std::nullopt, points});
  if (!previews_ || PointCount() <= kMaxPreviewPoints) return;
  for (uint32_t zone = 0; zone < zones_.size(); ++zone) {
    auto& [preview, points] = zones_[zone];
    if (points.Empty() || previews_->points[zone] == catalog.grid(zone).points) continue;
    points = preview.emplace(catalog, zone, previews_->points[zone]).Around(points);
  }
}

std::optional<Grid> ZonesView::OnlyGrid() const {
  return HasOneZone() ? std::optional(ShownGrid(0, zones_[0].points)) : std::nullopt;
}

bool ZonesView::IsReduced() const {
  return std::ranges::any_of(zones_, [](const ZoneView& zone) { return zone.preview.has_value(); });
}

int64_t ZonesView::PointCount() const {
  int64_t count = 0;
  for (const ZoneView& zone : zones_) count = std::min(count + zone.points.Count(), kMaxGridPoints);
  return count;
}

vtkSmartPointer<vtkDataObject> ZonesView::NewOutput() const {
  if (HasOneZone()) return NewDataSet(OnlyGrid()->kind);
  return vtkSmartPointer<vtkMultiBlockDataSet>::New();
}

// Zones are dealt out whole, in runs of about as many points.
std::vector<ZonesView::Reading> ZonesView::Plan(const Part& part) const {
  std::vector<Reading> plan;
  const auto total = static_cast<double>(PointCount());
  double dealt = 0;
  for (uint32_t zone = 0; zone < zones_.size(); ++zone) {
    Box points = zones_[zone].points;
    const auto count = static_cast<double>(points.Count());
    const int owner =
        std::min(static_cast<int>((dealt + count / 2) / total * part.pieces), part.pieces - 1);
    dealt += count;
    if (HasOneZone()) points = Intersection(grid(0).FromExtent(part.extent), points);
    if (!points.Empty() && (HasOneZone() || owner == part.piece)) plan.push_back({zone, points});
  }
  return plan;
}

void ZonesView::Read(Job& job, PageSource& pages, uint32_t step, const Part& part,
                     vtkDataObject* output) const {
  const ZoneFieldData field_data(field_->FieldDataAt(step));
  field_data.WriteCommon(output->GetFieldData());
  const std::vector<Reading> plan = Plan(part);
  const std::vector<uint32_t> arrays =
      plan.empty() ? std::vector<uint32_t>() : field_->FactsAt(step)->arrays;
  double bytes = 0;
  for (const auto& [zone, points] : plan) {
    for (const uint32_t array : arrays) {
      const ArrayInfo& info = field_->catalog().arrays[array];
      bytes += info.IsIn(zone) ? BytesToShow(grid(zone), info, points) : 0;
    }
    if (IsLayered(zone)) bytes += static_cast<double>(points.Count()) * sizeof(Vec3);
  }
  CheckFitsInMemory(*field_, bytes);

  std::vector<vtkSmartPointer<vtkDataSet>> leaves(zones_.size());
  const auto count = static_cast<double>(arrays.size() * plan.size());
  double done = 0;
  for (const auto& [zone, points] : plan) {
    leaves[zone] = HasOneZone() ? vtkSmartPointer(vtkDataSet::SafeDownCast(output))
                                : NewDataSet(ShownGrid(zone, points).kind);
    if (!HasOneZone()) leaves[zone]->GetFieldData()->ShallowCopy(output->GetFieldData());
    field_data.WriteOwn(zone, leaves[zone]->GetFieldData());
    SetGeometry(leaves[zone], ShownGrid(zone, points));
    for (const uint32_t array : arrays) {
      job.BeginStage(done / count, (done + 1) / count);
      ReadArray(job, pages, {step, zone, array}, points, leaves[zone]);
      ++done;
    }
    if (IsLayered(zone))
      LiftPoints(Crop(grid(zone), points), field_->catalog().conventions.vertical, leaves[zone]);
    if (zones_[zone].preview && field_->catalog().conventions.IsGeographic() &&
        grid(zone).kind == GridKind::kCurvilinear)
      HideSeamCells(Crop(grid(zone), points), leaves[zone]);
  }
  if (HasOneZone()) return;
  BuildBlocks(field_->catalog().zones, std::vector<vtkDataSet*>(leaves.begin(), leaves.end()),
              vtkMultiBlockDataSet::SafeDownCast(output));
}

void ZonesView::ReadArray(Job& job, PageSource& pages, const ArrayAt& which, const Box& points,
                          vtkDataSet* output) const {
  const ArrayInfo& info = field_->catalog().arrays[which.array];
  if (!info.IsIn(which.zone)) return;
  const Box samples = SamplesToShow(grid(which.zone), info.centering, points);
  auto values = NewArray(info, samples.Count());
  if (const auto& preview = zones_[which.zone].preview) {
    const Box all = preview->Samples(info.centering);
    CopyBox(samples, info.TupleBytes(), previews_->read(which, *preview).data(), all,
            DataOf(values), samples);
    if (previews_->ranges) {
      values = WithWideRanges(values, previews_->ranges(which.step, which.array));
    }
  } else {
    ReadBox(job, pages, which, samples, DataOf(values));
  }
  AttachToDataSet(output, info, values);
}

}  // namespace sluice
