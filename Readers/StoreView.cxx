#include "Readers/StoreView.h"

#include <vtkFieldData.h>

#include "Core/Base/Memory.h"
#include "Core/Pipeline/BlockTree.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkGrids.h"

namespace sluice {
namespace {

std::string Listed(const Extent& e) {
  return Text("[", e[0], ", ", e[1], ", ", e[2], ", ", e[3], ", ", e[4], ", ", e[5], "]");
}

Box PointsInRegion(const Grid& grid, const int* region) {
  const Box box = FromExtent(region);
  const auto inverted = std::ranges::count_if(box.Sizes(), [](int64_t size) { return size <= 0; });
  if (inverted == 3) return grid.PointBox();
  if (inverted > 0) {
    throw Error("Region has its minimum above its maximum on some axes only. Invert all three to ",
                "show everything.");
  }
  const Box inside = Intersection(box, grid.Extent());
  return inside.Empty() ? Box() : grid.FromExtent(inside);
}

}  // namespace

StoreView::StoreView(std::shared_ptr<BlockletStore> store, const int* region, bool wants_preview)
    : store_(std::move(store)) {
  const auto& [catalog, preview_points] = store_->schema();
  for (const Zone& zone : catalog.zones)
    zones_.push_back({std::nullopt, PointsInRegion(zone.grid, region)});
  if (PointCount() == 0) {
    throw Error("Region ", Listed(ToExtent(FromExtent(region))),
                " lies outside the data's extent, ",
                HasOneZone() ? "" : "which in the first zone is ",
                Listed(ToExtent(catalog.grid(0).Extent())), ".");
  }
  if (!wants_preview || PointCount() <= kMaxPreviewPoints) return;
  for (uint32_t zone = 0; zone < zones_.size(); ++zone) {
    auto& [preview, points] = zones_[zone];
    if (points.Empty() || preview_points[zone] == catalog.grid(zone).points) continue;
    points = preview.emplace(catalog, zone, preview_points[zone]).Around(points);
  }
}

bool StoreView::IsReduced() const {
  return std::ranges::any_of(zones_, [](const ZoneView& zone) { return zone.preview.has_value(); });
}

int64_t StoreView::PointCount() const {
  int64_t count = 0;
  for (const ZoneView& zone : zones_) count = std::min(count + zone.points.Count(), kMaxGridPoints);
  return count;
}

vtkSmartPointer<vtkDataObject> StoreView::NewOutput() const {
  if (HasOneZone()) return NewDataSet(grid(0).kind);
  return vtkSmartPointer<vtkMultiBlockDataSet>::New();
}

// Zones are dealt out whole, in runs of about as many points.
std::vector<StoreView::Reading> StoreView::Plan(const Part& part) const {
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

void StoreView::Read(Job& job, PageSource& pages, uint32_t step, const Part& part,
                     vtkDataObject* output) const {
  WriteFieldData(store_->FieldDataAt(step), output->GetFieldData());
  const std::vector<Reading> plan = Plan(part);
  const std::vector<uint32_t> arrays =
      plan.empty() ? std::vector<uint32_t>() : store_->FactsAt(step)->arrays;
  CheckFits(arrays, plan);

  std::vector<vtkSmartPointer<vtkDataSet>> leaves(zones_.size());
  const auto count = static_cast<double>(arrays.size() * plan.size());
  double done = 0;
  for (const auto& [zone, points] : plan) {
    leaves[zone] = HasOneZone() ? vtkSmartPointer(vtkDataSet::SafeDownCast(output))
                                : NewDataSet(grid(zone).kind);
    if (!HasOneZone()) leaves[zone]->GetFieldData()->ShallowCopy(output->GetFieldData());
    SetGeometry(leaves[zone], Crop(grid(zone), points));
    for (const uint32_t array : arrays) {
      job.BeginStage(done / count, (done + 1) / count);
      ReadArray(job, pages, {step, zone, array}, points, leaves[zone]);
      ++done;
    }
  }
  if (HasOneZone()) return;
  BuildBlocks(store_->catalog().zones, std::vector<vtkDataSet*>(leaves.begin(), leaves.end()),
              vtkMultiBlockDataSet::SafeDownCast(output));
}

void StoreView::ReadArray(Job& job, PageSource& pages, const ArrayAt& which, const Box& points,
                          vtkDataSet* output) const {
  const ArrayInfo& info = store_->catalog().arrays[which.array];
  if (!info.IsIn(which.zone)) return;
  const Box samples = SamplesOf(which.zone, info.centering, points);
  const auto values = NewArray(info, samples.Count());
  if (const auto& preview = zones_[which.zone].preview) {
    const Box all = preview->Samples(info.centering);
    CopyBox(samples, info.TupleBytes(), store_->ReadPreview(which, all).data(), all, DataOf(values),
            samples);
  } else {
    ReadBox(job, pages, which, samples, DataOf(values));
  }
  AttachToDataSet(output, info, values);
}

// A single layer of points has a layer of cells too: those above it, or at the top those below.
Box StoreView::SamplesOf(uint32_t zone, Centering centering, const Box& points) const {
  Box samples = grid(zone).Samples(centering, points);
  for (int axis = 0; axis < 3; ++axis) {
    if (samples.Size(axis) > 0) continue;
    samples.begin[axis] = std::min(samples.begin[axis], grid(zone).Cells(axis) - 1);
    samples.end[axis] = samples.begin[axis] + 1;
  }
  return samples;
}

void StoreView::CheckFits(const std::vector<uint32_t>& arrays,
                          const std::vector<Reading>& plan) const {
  double bytes = 0;
  for (const auto& [zone, points] : plan) {
    for (const uint32_t array : arrays) {
      const ArrayInfo& info = store_->catalog().arrays[array];
      if (!info.IsIn(zone)) continue;
      bytes += static_cast<double>(SamplesOf(zone, info.centering, points).Count()) *
               static_cast<double>(info.TupleBytes());
    }
  }
  if (bytes <= static_cast<double>(PhysicalMemoryBytes())) return;
  throw Error("Showing ", Quoted(store_->name()), " at Full resolution takes ",
              static_cast<int64_t>(bytes / kMiB), " MiB, more than this machine has. Choose ",
              "Preview, set a Region, or use more nodes.");
}

}  // namespace sluice
