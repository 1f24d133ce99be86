// How FlowInput holds an in-memory mesh.
#include <vtkMultiBlockDataSet.h>
#include <vtkMultiPieceDataSet.h>
#include <vtkNew.h>
#include <vtkPartitionedDataSet.h>

#include "Core/Grid/Masks.h"
#include "Core/Pipeline/FlowInput.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkGrids.h"

namespace sluice {
namespace {

// A block for each zone, with this rank's pieces of it.
vtkSmartPointer<vtkDataObject> DataOfKeptGrids(const KeptStep& kept) {
  const auto blocks = vtkSmartPointer<vtkMultiBlockDataSet>::New();
  for (const Piece& piece : kept.pieces) {
    const Grid& grid = kept.catalog.grid(piece.zone);
    const auto leaf = NewDataSet(grid.kind);
    SetGeometry(leaf, Crop(grid, piece.valid));
    for (const uint32_t array : kept.present) {
      const ArrayInfo& info = kept.catalog.arrays[array];
      if (piece.arrays[array] == nullptr) continue;
      const Box samples = grid.Samples(info.centering, piece.valid);
      const auto values = NewArray(info, samples.Count());
      CopyBox(samples, info.TupleBytes(), piece.arrays[array],
              grid.Samples(info.centering, piece.stored), DataOf(values), samples);
      AttachToDataSet(leaf, info, values);
    }
    if (blocks->GetNumberOfBlocks() <= piece.zone || blocks->GetBlock(piece.zone) == nullptr)
      blocks->SetBlock(piece.zone, vtkNew<vtkMultiPieceDataSet>());
    auto* zone = vtkPartitionedDataSet::SafeDownCast(blocks->GetBlock(piece.zone));
    zone->SetPartition(zone->GetNumberOfPartitions(), leaf);
  }
  return blocks;
}

bool MayLackValues(const MeshParts& parts, const ArrayInfo& info, uint32_t array) {
  for (const PartValues& values : parts.values) {
    const int64_t tuples =
        info.centering == Centering::kCells ? values.cell_count : values.point_count;
    const ByteView bytes(values.arrays[array], static_cast<size_t>(tuples * info.TupleBytes()));
    if (bytes.data() != nullptr && MissingValues().MayBeMissing(bytes, info.type)) return true;
  }
  return false;
}

}  // namespace

void FlowInput::OpenMesh(uint32_t step, vtkDataObject* given) {
  const DistributedMesh data(job_, given);
  KeptStep plan = earlier_ ? *earlier_ : PlanInMemory(data.arrays(), data.conventions(), step);
  std::vector<ArrayInfo>& arrays = plan.catalog.arrays;
  // A live run that has been images so far has no array of coordinates.
  if (!FindCoordinates(arrays)) arrays.push_back({"", Centering::kPoints, ScalarType::kFloat64, 3});
  for (ArrayInfo& array : arrays) array.absent_from.clear();
  plan.catalog.zones = MeshZones({1, 1, 1});
  plan.catalog.times = times_;
  plan.catalog.conventions = options_.conventions = plan.conventions;
  plan.pieces.clear();
  // Blocks of other kinds at a later step do not change how the velocity is interpolated.
  const uint32_t traced = VelocityOfMesh(plan.catalog, data.blocks(), 0, plan.arrays.interpolation);
  if (HasContinuousForm(arrays[0]) && plan.arrays.interpolation == Interpolation::kAuto)
    plan.arrays.interpolation =
        IsContinuous(traced) ? Interpolation::kLinear : Interpolation::kConstant;
  needs_means_ = IsContinuous(traced);
  job_.Together([&] {
    mesh_ = std::make_shared<MeshSource>(job_.ranks(), plan.catalog);
    own_pager_.emplace(mesh_, options_.budget_bytes);
  });
  if (earlier_ && earlier_->mesh) {
    mesh_->Hold(0, earlier_->mesh);
  } else if (earlier_) {
    vtkSmartPointer<vtkDataObject> grids;
    job_.Together([&] { grids = DataOfKeptGrids(*earlier_); });
    Hold(0, DistributedMesh(job_, grids));
  }
  if (options_.is_live) latest_ = plan;
  Hold(earlier_ ? 1 : step, data);
  job_.Together([&] {
    field_.emplace(job_, FlowSource{*own_pager_, *mesh_, *this, {}, options_.time_period},
                   plan.arrays, plan.conventions, step);
  });
}

void FlowInput::Hold(uint32_t step, const DistributedMesh& data) {
  const Catalog& catalog = mesh_->catalog();
  MeshRequest request{.facts = {.absences = data.AbsencesOf(catalog.arrays)}};
  for (uint32_t at = 0; at < catalog.arrays.size(); ++at) {
    const ArrayInfo& array = catalog.arrays[at];
    if (!IsMask(array) && !FindArray(data.arrays(), array.name, array.centering))
      throw Error(options_.property, " has no ", Describe(array), AtTime(step), ".");
    request.facts.arrays.push_back(at);
  }
  // A source may fill the same arrays again for its next step.
  MeshParts parts = data.Parts(catalog.arrays, {.copies = times_.size() > 1 || options_.is_live});
  if (!AnyRank(job_.ranks(), MayLackValues(parts, catalog.arrays[0], 0)))
    request.facts.complete = {0};
  if (needs_means_) request.continuous = {0};
  auto held = memory_.holder.Hold(job_, std::move(parts), catalog, std::move(request));
  if (latest_) std::tie(latest_->time, latest_->mesh) = std::tie(times_[step], held);
  if (mesh_->Hold(step, std::move(held))) own_pager_->Forget();
}

}  // namespace sluice
