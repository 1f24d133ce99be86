#include "Core/Pipeline/Views/MeshFieldView.h"

#include <vtkFieldData.h>
#include <vtkMultiBlockDataSet.h>

#include "Core/Pipeline/BlockTree.h"
#include "Core/Pipeline/RangedArrays.h"
#include "Core/Pipeline/Views/LayeredMeshOutput.h"
#include "Core/Pipeline/Views/MeshOutput.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkGrids.h"
#include "Core/Pipeline/ZoneFieldData.h"
#include "Core/Sources/Blocklets/Preview.h"
#include "Core/Sources/MeshLayout.h"

namespace sluice {
namespace {

bool IsComposite(const MeshIndex& index) {
  return index.blocks.size() > 1 || !index.blocks[0].path.empty();
}

}  // namespace

MeshFieldView::MeshFieldView(std::shared_ptr<PagedField> field, const ShownRegion& region,
                             bool shows_surface)
    : field_(std::move(field)), first_(field_->MeshAt(0, kMeshZone)), box_(region.box) {
  if (box_ && field_->catalog().MeshLevels() > 1) box_->low[2] = -(box_->high[2] = kInfinity);
  if (box_ && PagesInBox(*first_).empty())
    throw Error("The box of BoxPosition and BoxLength holds no part of the mesh.");
  if (shows_surface && first_->dimension == 3 && (!box_ || PointCount() > 8 * kMaxPreviewPoints))
    zone_ = kSurfaceZone;
  shows_whole_columns_ =
      shows_surface && field_->catalog().MeshLevels() > 2 && PointCount() > 8 * kMaxPreviewPoints;
}

std::unique_ptr<FieldView> MeshFieldView::AtFinest(const ShownRegion& /*region*/) const {
  auto finest = std::make_unique<MeshFieldView>(*this);
  finest->zone_ = kMeshZone;
  finest->shows_whole_columns_ = false;
  return finest;
}

std::vector<uint64_t> MeshFieldView::PagesInBox(const MeshIndex& index) const {
  std::vector<uint64_t> pages;
  for (uint64_t page = 0; page < index.pages.size(); ++page) {
    if (!box_ || Touch(*box_, FromFloatBounds(index.pages[page].bounds))) pages.push_back(page);
  }
  return pages;
}

int64_t MeshFieldView::PointCount() const {
  int64_t count = 0;
  for (const uint64_t page : PagesInBox(*first_)) count += first_->pages[page].points;
  return count * field_->catalog().MeshLevels();
}

vtkSmartPointer<vtkDataObject> MeshFieldView::NewOutput() const {
  if (IsComposite(*first_)) return vtkSmartPointer<vtkMultiBlockDataSet>::New();
  return NewDataSet(first_->blocks[0].kind);
}

void MeshFieldView::CheckFits(const MeshIndex& index, uint32_t step,
                              std::span<const uint64_t> pages,
                              std::span<const uint32_t> arrays) const {
  // The cells as VTK has them, and what it takes to put them and their points in order.
  constexpr double kBytesPerCellByte = 3;
  constexpr double kBytesPerEntry = 48;
  const auto facts = field_->FactsAt(step);
  double bytes = 0;
  for (const uint64_t number : pages) {
    const MeshPage& page = index.pages[number];
    bytes += (kBytesPerCellByte * page.cell_bytes + kBytesPerEntry * (page.cells + page.points)) *
             (shows_whole_columns_ ? 2 : field_->catalog().MeshLevels());
    for (const uint32_t array : arrays) {
      const PageShape shape = ShapeOf(field_->catalog(), array, page);
      if (!facts->absences.contains({array, page.block}))
        bytes += static_cast<double>(shape.Tuples() * shape.TupleBytes());
    }
  }
  CheckFitsInMemory(*field_, bytes);
}

// Each piece is a run of pages.
void MeshFieldView::Read(Job& job, PageSource& pages, uint32_t step, const Part& part,
                         vtkDataObject* output) const {
  const uint32_t zone = field_->MeshAt(step, zone_)->pages.empty() ? kMeshZone : zone_;
  const auto index = field_->MeshAt(step, zone);
  const auto facts = field_->FactsAt(step);
  auto* blocks = vtkMultiBlockDataSet::SafeDownCast(output);
  if (blocks == nullptr &&
      (index->blocks.size() > 1 || index->blocks[0].kind != first_->blocks[0].kind)) {
    throw Error(Quoted(field_->name()), " has another kind of data set at step ", step,
                " than at its first. Sluice's own filters can still read it.");
  }
  const ZoneFieldData field_data(field_->FieldDataAt(step));
  field_data.WriteCommon(output->GetFieldData());
  const std::vector<uint64_t> all = PagesInBox(*index);
  const std::span run(all.data() + all.size() * part.piece / part.pieces,
                      all.data() + all.size() * (part.piece + 1) / part.pieces);
  const std::vector<uint32_t> arrays = ArraysToShow(*field_, step, part);
  CheckFits(*index, step, run, arrays);
  std::map<uint32_t, std::vector<uint64_t>> by_block;
  for (const uint64_t page : run) by_block[index->pages[page].block].push_back(page);

  std::vector<vtkSmartPointer<vtkDataSet>> leaves(index->blocks.size());
  const auto count = static_cast<double>(by_block.size() * arrays.size());
  double done = 0;
  for (auto& [block, numbers] : by_block) {
    leaves[block] = blocks != nullptr ? NewDataSet(index->blocks[block].kind)
                                      : vtkSmartPointer(vtkDataSet::SafeDownCast(output));
    if (blocks != nullptr) leaves[block]->GetFieldData()->ShallowCopy(output->GetFieldData());
    field_data.WriteOwn(block, leaves[block]->GetFieldData());
    job.BeginStage(done / count, done / count);
    const MeshOutput mesh(job, pages, step, zone, std::move(numbers), leaves[block]);
    for (const uint32_t array : arrays) {
      job.BeginStage(done / count, (done + 1) / count);
      ++done;
      if (facts->absences.contains({array, block})) continue;
      auto values = mesh.Read(array);
      if (zone == kSurfaceZone) values = WithWideRanges(values, field_->RangesAt(step, array));
      ArrayInfo info = field_->catalog().arrays[array];
      if (field_->catalog().MeshLevels() > 1) info.roles = 0;  // Until it has one level a point.
      AttachToDataSet(leaves[block], info, values);
    }
    if (field_->catalog().MeshLevels() > 1)
      ExtrudeLayers(field_->catalog(), shows_whole_columns_,
                    vtkUnstructuredGrid::SafeDownCast(leaves[block]));
  }
  if (blocks == nullptr) return;
  std::vector<Zone> tree;
  for (const MeshBlock& block : index->blocks) tree.push_back({{}, block.path});
  BuildBlocks(tree, std::vector<vtkDataSet*>(leaves.begin(), leaves.end()), blocks);
}

}  // namespace sluice
