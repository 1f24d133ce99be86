#include "Readers/PatchView.h"

#include <vtkFieldData.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPartitionedDataSet.h>

#include "Core/Pipeline/BlockTree.h"
#include "Core/Pipeline/RangedArrays.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkFieldData.h"
#include "Core/Pipeline/VtkGrids.h"
#include "Core/Pipeline/ZoneFieldData.h"
#include "Core/Sources/Blocklets/Preview.h"

namespace sluice {
namespace {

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

PatchView::PatchView(std::shared_ptr<PatchStore> store, const ShownRegion& region,
                     std::optional<int> level, std::span<const Box> focus)
    : store_(std::move(store)) {
  const Pyramids& pyramids = store_->pyramids();
  if (level && (*level < -1 || *level > pyramids.Finest())) {
    throw Error("Level is ", *level, ", but ", Quoted(store_->name()), " has the levels 0 to ",
                pyramids.Finest(), ". -1 is the finest.");
  }
  int shown = level.value_or(-1) < 0 ? pyramids.Finest() : *level;
  LayBricks(shown, region);
  while (!level && PointCount() > kMaxPreviewPoints && shown > pyramids.PreviewLevel()) {
    shown = shown > 0 ? shown - 1 : pyramids.PreviewLevel();
    LayBricks(shown, region);
  }
  is_reduced_ = std::ranges::any_of(bricks_, [&](const Brick& brick) {
    return pyramids[brick.zone].Strides(shown) != Index3{1, 1, 1};
  });
  is_mixed_ = is_reduced_ && !focus.empty();
  if (!is_mixed_) return;
  for (const Brick& coarse : std::exchange(bricks_, {}))
    Focus(coarse, focus[coarse.zone], region.points[coarse.zone]);
}

std::unique_ptr<FieldView> PatchView::AtFinest(const ShownRegion& region) const {
  auto finest = std::make_unique<PatchView>(store_, region, -1, std::span<const Box>());
  finest->is_mixed_ = is_mixed_;
  return finest;
}

// The level's points within the region, or on an axis that has none there, the one before it.
void PatchView::LayBricks(int level, const ShownRegion& region) {
  bricks_.clear();
  for (uint32_t zone = 0; zone < region.points.size(); ++zone) {
    if (region.points[zone].Empty()) continue;
    Box points = Coarsen(region.points[zone], store_->pyramids()[zone].Strides(level));
    for (int axis = 0; axis < 3; ++axis)
      points.begin[axis] = std::min(points.begin[axis], points.end[axis] - 1);
    bricks_.push_back({zone, level, points});
  }
}

// The fine brick takes the place of whole coarse cells, so that no gap opens beside it.
void PatchView::Focus(const Brick& coarse, const Box& focus, const Box& region) {
  const Box wanted = Intersection(focus, region);
  if (wanted.Empty()) return bricks_.push_back(coarse);
  const Index3 strides = store_->pyramids()[coarse.zone].Strides(coarse.level);
  const Box hole = TilesOf(
      SamplesToShow(store_->catalog().grid(coarse.zone), Centering::kCells, wanted), strides);
  std::vector<Box> around;
  Subtract(SamplesToShow(GridOf(coarse), Centering::kCells, coarse.points), hole, around);
  const auto points_of = [](Box cells, const Box& within) {
    for (int64_t& end : cells.end) ++end;
    return Intersection(cells, within);
  };
  bricks_.push_back(
      {coarse.zone, store_->pyramids().Finest(), points_of(SpanOfTiles(hole, strides), region)});
  for (const Box& cells : around)
    bricks_.push_back({coarse.zone, coarse.level, points_of(cells, coarse.points)});
}

int64_t PatchView::PointCount() const {
  int64_t count = 0;
  for (const Brick& brick : bricks_) count += brick.points.Count();
  return count;
}

std::optional<Grid> PatchView::OnlyGrid() const {
  return HasOneGrid() ? std::optional(ShownGridOf(bricks_[0])) : std::nullopt;
}

vtkSmartPointer<vtkDataObject> PatchView::NewOutput() const {
  if (HasOneGrid()) return NewDataSet(OnlyGrid()->kind);
  if (is_mixed_) return vtkSmartPointer<vtkPartitionedDataSet>::New();
  return vtkSmartPointer<vtkMultiBlockDataSet>::New();
}

std::vector<PatchView::Brick> PatchView::Plan(const Part& part) const {
  std::vector<Brick> plan;
  ZoneDealer dealer(PointCount(), part.pieces);
  for (Brick brick : bricks_) {
    if (is_mixed_) {
      brick.points = SlabOf(brick.points, part.piece, part.pieces);
    } else if (HasOneGrid()) {
      brick.points = Intersection(GridOf(brick).FromExtent(part.extent), brick.points);
    } else if (dealer.Deal(brick.points.Count()) != part.piece) {
      continue;
    }
    if (!brick.points.Empty()) plan.push_back(brick);
  }
  return plan;
}

void PatchView::Read(Job& job, PageSource& /*pages*/, uint32_t step, const Part& part,
                     vtkDataObject* output) const {
  const Catalog& catalog = store_->catalog();
  const ZoneFieldData field_data(store_->FieldDataAt(step));
  field_data.WriteCommon(output->GetFieldData());
  AddReports(step, output->GetFieldData());
  const std::vector<Brick> plan = Plan(part);
  const std::vector<uint32_t> arrays = ArraysToShow(*store_, step, part);
  double bytes = 0;
  double points = 0;
  for (const Brick& brick : plan) {
    for (const uint32_t array : arrays)
      bytes += BytesToShow(GridOf(brick), catalog.arrays[array], brick.points);
    points += static_cast<double>(brick.points.Count());
  }
  CheckFitsInMemory(*store_, bytes);

  std::vector<vtkSmartPointer<vtkDataSet>> leaves(catalog.ZoneCount());
  auto* partitions = vtkPartitionedDataSet::SafeDownCast(output);
  for (double done = 0; const Brick& brick : plan) {
    auto& leaf = leaves[brick.zone] = HasOneGrid()
                                          ? vtkSmartPointer(vtkDataSet::SafeDownCast(output))
                                          : NewDataSet(ShownGridOf(brick).kind);
    if (is_mixed_) partitions->SetPartition(partitions->GetNumberOfPartitions(), leaf);
    if (!HasOneGrid()) field_data.WriteCommon(leaf->GetFieldData());
    field_data.WriteOwn(brick.zone, leaf->GetFieldData());
    const double share = static_cast<double>(brick.points.Count()) / points;
    ReadBrick(job, step, brick, arrays, {done, done + share}, leaf);
    done += share;
  }
  if (auto* blocks = vtkMultiBlockDataSet::SafeDownCast(output))
    BuildBlocks(catalog.zones, std::vector<vtkDataSet*>(leaves.begin(), leaves.end()), blocks);
}

void PatchView::ReadBrick(Job& job, uint32_t step, const Brick& brick,
                          std::span<const uint32_t> arrays, const Vec2& stage,
                          vtkDataSet* output) const {
  const Catalog& catalog = store_->catalog();
  const Grid grid = GridOf(brick);
  SetGeometry(output, ShownGridOf(brick));
  const auto count = static_cast<double>(arrays.size());
  for (double done = 0; const uint32_t array : arrays) {
    job.BeginStage(std::lerp(stage[0], stage[1], done / count),
                   std::lerp(stage[0], stage[1], (done + 1) / count));
    ++done;
    const ArrayInfo& info = catalog.arrays[array];
    if (!info.IsIn(brick.zone)) continue;
    const Box samples = SamplesToShow(grid, info.centering, brick.points);
    const auto values = NewArray(info, samples.Count());
    store_->ReadLevel(job, {step, brick.zone, array}, brick.level, samples, DataOf(values));
    const bool is_coarse = brick.level < store_->pyramids().Finest();
    AttachToDataSet(
        output, info,
        WithWideRanges(values, is_coarse ? store_->RangesAt(step, array) : ArrayRanges()));
  }
  if (IsLayered(catalog, brick.zone))
    LiftPoints(Crop(grid, brick.points), catalog.conventions, output);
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
    if (array.IsCoordinates()) continue;
    const CompressionReport& report = chunks->step().reports[place];
    values[0].strings.push_back(array.name);
    AppendValue(values[1].tuples, report.Ratio(store_->pyramids(), array));
    AppendValue(values[2].tuples, report.largest_error);
    AppendValue(values[3].tuples, report.psnr);
  }
  if (!values[0].strings.empty()) WriteFieldData(values, to);
}

}  // namespace sluice
