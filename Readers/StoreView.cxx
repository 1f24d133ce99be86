#include "Readers/StoreView.h"

#include <vtkDataSetAttributes.h>

#include "Core/Base/Memory.h"
#include "Core/Paging/ReadBox.h"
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
  if (inside.Empty()) {
    throw Error("Region ", Listed(ToExtent(box)), " lies outside the data's extent, ",
                Listed(ToExtent(grid.Extent())), ".");
  }
  return grid.FromExtent(inside);
}

}  // namespace

StoreView::StoreView(std::shared_ptr<BlockletStore> store, const int* region, bool wants_preview)
    : store_(std::move(store)), points_(PointsInRegion(store_->catalog().grid, region)) {
  const Schema& schema = store_->schema();
  if (!wants_preview || points_.Count() <= kMaxPreviewPoints) return;
  preview_.emplace(schema.catalog, schema.preview_points);
  points_ = preview_->Around(points_);
}

void StoreView::Read(Job& job, PageSource& pages, uint32_t step, const Box& extent,
                     vtkDataSet* output) const {
  WriteFieldData(store_->FieldDataAt(step), output->GetFieldData());
  const Box points = Intersection(grid().FromExtent(extent), points_);
  if (points.Empty()) return;
  const std::vector<uint32_t> arrays = store_->ArraysAt(step);
  CheckFits(arrays, points);
  SetGeometry(output, Crop(grid(), points));

  const auto count = static_cast<double>(arrays.size());
  double done = 0;
  for (const uint32_t array : arrays) {
    job.BeginStage(done / count, (done + 1) / count);
    const ArrayInfo& info = store_->catalog().arrays[array];
    const Box samples = SamplesOf(info.centering, points);
    const auto values = NewArray(info, samples.Count());
    if (preview_) {
      const Box all = preview_->Samples(info.centering);
      CopyBox(samples, info.TupleBytes(), store_->ReadPreview(step, array, all).data(), all,
              DataOf(values), samples);
    } else {
      ReadBox(job, pages, step, array, samples, DataOf(values));
    }
    Attach(AttributesOf(output, info.centering), info, values);
    ++done;
  }
}

// A single layer of points has a layer of cells too: those above it, or at the top those below.
Box StoreView::SamplesOf(Centering centering, const Box& points) const {
  Box samples = grid().Samples(centering, points);
  for (int axis = 0; axis < 3; ++axis) {
    if (samples.Size(axis) > 0) continue;
    samples.begin[axis] = std::min(samples.begin[axis], grid().Cells(axis) - 1);
    samples.end[axis] = samples.begin[axis] + 1;
  }
  return samples;
}

void StoreView::CheckFits(const std::vector<uint32_t>& arrays, const Box& points) const {
  double bytes = 0;
  for (const uint32_t array : arrays) {
    const ArrayInfo& info = store_->catalog().arrays[array];
    bytes += static_cast<double>(SamplesOf(info.centering, points).Count()) *
             static_cast<double>(info.TupleBytes());
  }
  if (bytes <= static_cast<double>(PhysicalMemoryBytes())) return;
  throw Error("Showing ", Quoted(store_->name()), " at Full resolution takes ",
              static_cast<int64_t>(bytes / kMiB), " MiB, more than this machine has. Choose ",
              "Preview, set a Region, or use more nodes.");
}

}  // namespace sluice
