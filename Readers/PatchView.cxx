#include "Readers/PatchView.h"

#include <vtkFieldData.h>
#include <vtkPartitionedDataSet.h>

#include "Core/Grid/Lattice.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkFieldData.h"
#include "Core/Pipeline/VtkGrids.h"
#include "Core/Sources/Blocklets/Preview.h"
#include "Readers/WideRanges.h"

namespace sluice {
namespace {

// The points of the cells that the box meets.
Box PointsAround(const Grid& grid, const Bounds& box) {
  const Lattice lattice(grid);
  Bounds in_grid;
  for (int corner = 0; corner < 8; ++corner) {
    Vec3 point{};
    for (int axis = 0; axis < 3; ++axis) {
      point[axis] = (corner >> axis & 1) != 0 ? box.high[axis] : box.low[axis];
    }
    in_grid.Include(lattice.basis().PointToGrid(point));
  }
  Box points = grid.PointBox();
  for (int index = 0; index < 3; ++index) {
    const Axis& axis = lattice.axis(index);
    if (grid.IsFlat(index)) continue;
    if (in_grid.high[index] < axis.low || in_grid.low[index] > axis.high) return {};
    const auto place = [&](double x) {
      const AxisPlace found = axis.Locate(std::clamp(x, axis.low, axis.high));
      return static_cast<double>(found.cell) + found.weight;
    };
    const auto [first, last] = std::minmax({place(in_grid.low[index]), place(in_grid.high[index])});
    points.begin[index] = std::min(static_cast<int64_t>(first + 1e-6), grid.Cells(index) - 1);
    points.end[index] =
        std::max(static_cast<int64_t>(std::ceil(last - 1e-6)), points.begin[index] + 1) + 1;
  }
  return points;
}

// A share of the cells along the longest axis, with their points.
Box SlabOf(Box points, int piece, int pieces) {
  const Index3 size = points.Sizes();
  const auto axis = std::ranges::max_element(size) - size.begin();
  const int64_t cells = std::max<int64_t>(size[axis] - 1, 1);
  const int64_t first = points.begin[axis] + cells * piece / pieces;
  const int64_t last = points.begin[axis] + cells * (piece + 1) / pieces;
  points.begin[axis] = first;
  points.end[axis] = first == last ? first : std::min(last + 1, points.end[axis]);
  return points;
}

}  // namespace

PatchView::PatchView(std::shared_ptr<PatchStore> store, const int* region, std::optional<int> level,
                     const std::optional<Bounds>& focus)
    : store_(std::move(store)) {
  const Pyramid& pyramid = store_->pyramid();
  if (level && (*level < -1 || *level > pyramid.Finest())) {
    throw Error("Level is ", *level, ", but ", Quoted(store_->name()), " has the levels 0 to ",
                pyramid.Finest(), ". -1 is the finest.");
  }
  const Box points = PointsInRegion(store_->catalog(), region)[0];
  Brick brick = BrickAt(level.value_or(-1) < 0 ? pyramid.Finest() : *level, points);
  while (!level && brick.points.Count() > kMaxPreviewPoints) {
    brick = BrickAt(brick.level > 0 ? brick.level - 1 : pyramid.PreviewLevel(), points);
  }
  bricks_.push_back(brick);
  is_reduced_ = pyramid.Strides(brick.level) != Index3{1, 1, 1};
  is_mixed_ = is_reduced_ && focus;
  if (is_mixed_) Focus(*focus, points);
}

std::unique_ptr<FieldView> PatchView::AtFinest(const int* region) const {
  auto finest = std::make_unique<PatchView>(store_, region, -1, std::nullopt);
  finest->is_mixed_ = is_mixed_;
  return finest;
}

// The level's points within the region, or on an axis that has none there, the one before it.
PatchView::Brick PatchView::BrickAt(int level, const Box& region) const {
  Box points = Coarsen(region, store_->pyramid().Strides(level));
  for (int axis = 0; axis < 3; ++axis) {
    points.begin[axis] = std::min(points.begin[axis], points.end[axis] - 1);
  }
  return {level, points};
}

// The fine brick takes the place of whole coarse cells, so that no gap opens beside it.
void PatchView::Focus(const Bounds& focus, const Box& region) {
  const Grid& grid = store_->catalog().grid(0);
  const Box wanted = Intersection(PointsAround(grid, focus), region);
  if (wanted.Empty()) return;
  const Brick coarse = bricks_[0];
  const Index3 strides = store_->pyramid().Strides(coarse.level);
  const Box hole = TilesOf(SamplesToShow(grid, Centering::kCells, wanted), strides);
  std::vector<Box> around;
  Subtract(SamplesToShow(GridAt(coarse.level), Centering::kCells, coarse.points), hole, around);
  const auto points_of = [](Box cells, const Box& within) {
    for (int64_t& end : cells.end) ++end;
    return Intersection(cells, within);
  };
  bricks_ = {{store_->pyramid().Finest(), points_of(SpanOfTiles(hole, strides), region)}};
  for (const Box& cells : around)
    bricks_.push_back({coarse.level, points_of(cells, coarse.points)});
}

int64_t PatchView::PointCount() const {
  int64_t count = 0;
  for (const Brick& brick : bricks_) count += brick.points.Count();
  return count;
}

std::optional<Grid> PatchView::OnlyGrid() const {
  if (is_mixed_) return std::nullopt;
  return Crop(GridAt(bricks_[0].level), bricks_[0].points);
}

vtkSmartPointer<vtkDataObject> PatchView::NewOutput() const {
  if (is_mixed_) return vtkSmartPointer<vtkPartitionedDataSet>::New();
  return NewDataSet(store_->catalog().grid(0).kind);
}

std::vector<PatchView::Brick> PatchView::Plan(const Part& part) const {
  std::vector<Brick> plan;
  for (const auto& [level, points] : bricks_) {
    const Box mine = is_mixed_ ? SlabOf(points, part.piece, part.pieces)
                               : Intersection(GridAt(level).FromExtent(part.extent), points);
    if (!mine.Empty()) plan.push_back({level, mine});
  }
  return plan;
}

void PatchView::Read(Job& job, PageSource& /*pages*/, uint32_t step, const Part& part,
                     vtkDataObject* output) const {
  WriteFieldData(store_->FieldDataAt(step), output->GetFieldData());
  AddReports(step, output->GetFieldData());
  const std::vector<Brick> plan = Plan(part);
  const std::vector<uint32_t> arrays = store_->FactsAt(step)->arrays;
  double bytes = 0;
  for (const auto& [level, points] : plan) {
    for (const uint32_t array : arrays) {
      bytes += BytesToShow(GridAt(level), store_->catalog().arrays[array], points);
    }
  }
  CheckFitsInMemory(*store_, bytes);

  double done = 0;
  auto* partitions = vtkPartitionedDataSet::SafeDownCast(output);
  for (const auto& [level, points] : plan) {
    const Grid grid = GridAt(level);
    const vtkSmartPointer<vtkDataSet> brick =
        is_mixed_ ? NewDataSet(grid.kind) : vtkSmartPointer(vtkDataSet::SafeDownCast(output));
    if (is_mixed_) partitions->SetPartition(partitions->GetNumberOfPartitions(), brick);
    SetGeometry(brick, Crop(grid, points));
    for (const uint32_t array : arrays) {
      const ArrayInfo& info = store_->catalog().arrays[array];
      const double share = BytesToShow(grid, info, points) / bytes;
      job.BeginStage(done, done + share);
      done += share;
      const Box samples = SamplesToShow(grid, info.centering, points);
      const auto values = NewArray(info, samples.Count());
      store_->ReadLevel(job, {step, 0, array}, level, samples, DataOf(values));
      const bool is_coarse = level < store_->pyramid().Finest();
      AttachToDataSet(
          brick, info,
          WithWideRanges(values, is_coarse ? store_->RangesAt(step, array) : ArrayRanges()));
    }
  }
}

void PatchView::AddReports(uint32_t step, vtkFieldData* to) const {
  const auto number = [](const char* name) { return FieldValue{{name, {}, ScalarType::kFloat64}}; };
  std::vector<FieldValue> values{{{"CompressedArrays"}, {}, true},
                                 number("CompressionRatio"),
                                 number("MaximumError"),
                                 number("PSNR")};
  const auto chunks = store_->ChunksOf(step);
  const auto facts = store_->FactsAt(step);
  for (size_t place = 0; place < facts->arrays.size(); ++place) {
    const ArrayInfo& array = store_->catalog().arrays[facts->arrays[place]];
    const CompressionReport& report = chunks->step().reports[place];
    values[0].strings.push_back(array.name);
    AppendValue(values[1].tuples, report.Ratio(store_->pyramid(), array));
    AppendValue(values[2].tuples, report.largest_error);
    AppendValue(values[3].tuples, report.psnr);
  }
  if (!facts->arrays.empty()) WriteFieldData(values, to);
}

}  // namespace sluice
