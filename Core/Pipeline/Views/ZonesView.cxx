#include "Core/Pipeline/Views/ZonesView.h"

#include <vtkFieldData.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPointData.h>
#include <vtkUnsignedCharArray.h>

#include "Core/Pipeline/BlockTree.h"
#include "Core/Pipeline/RangedArrays.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkFieldData.h"
#include "Core/Pipeline/VtkGrids.h"
#include "Core/Pipeline/ZoneFieldData.h"

namespace sluice {

namespace {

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

ZonesView::ZonesView(std::shared_ptr<PagedField> field, const ShownRegion& region,
                     std::optional<PreviewSource> previews)
    : field_(std::move(field)), previews_(std::move(previews)) {
  const Catalog& catalog = field_->catalog();
  for (const Box& points : region.points) zones_.push_back({std::nullopt, points});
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

std::vector<ZonesView::Reading> ZonesView::Plan(const Part& part) const {
  std::vector<Reading> plan;
  ZoneDealer dealer(PointCount(), part.pieces);
  for (uint32_t zone = 0; zone < zones_.size(); ++zone) {
    Box points = zones_[zone].points;
    const int owner = dealer.Deal(points.Count());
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
      plan.empty() ? std::vector<uint32_t>() : ArraysToShow(*field_, step, part);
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
      LiftPoints(Crop(grid(zone), points), field_->catalog().conventions, leaves[zone]);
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
    values = WithWideRanges(values, field_->RangesAt(which.step, which.array));
  } else {
    ReadBox(job, pages, which, samples, DataOf(values));
  }
  AttachToDataSet(output, info, values);
}

}  // namespace sluice
