#include "Core/Pipeline/PointInput.h"

#include <vtkCompositeDataSet.h>
#include <vtkPointData.h>

#include "Core/Grid/ChunkPlan.h"
#include "Core/Grid/Masks.h"
#include "Core/Grid/Times.h"
#include "Core/Pipeline/CellArrays.h"
#include "Core/Pipeline/NamedArrays.h"
#include "Core/Pipeline/PagedHandle.h"
#include "Core/Pipeline/SharedPoints.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkGrids.h"
#include "Core/Pipeline/VtkParticles.h"
#include "Core/Sources/ReadBox.h"

namespace sluice {
namespace {

constexpr int kLeftOut = vtkDataSetAttributes::DUPLICATEPOINT | vtkDataSetAttributes::HIDDENPOINT;

[[noreturn]] void RefuseUnlike(const ArrayInfo& array, std::string_view how) {
  throw Error("Input: the ", Describe(array), how,
              ". All particles need the same arrays; leave it out with Arrays.");
}

void RequireAlike(const ParticleArrays& these, int rank, const ParticleArrays& those,
                  int other_rank) {
  const std::string here = rank == other_rank ? " in some blocks" : Text(" on rank ", rank);
  const std::string there = rank == other_rank ? " in others" : Text(" on rank ", other_rank);
  for (const ArrayInfo& array : std::span(these).subspan(1)) {
    const auto same = FindArray(those, array.name, array.centering);
    if (!same) RefuseUnlike(array, Text(" is", here, ", but not", there));
    if (DescribeChange(array, those[*same]) == nullptr) continue;
    RefuseUnlike(array,
                 Text(" has one type or number of components", here, ", and another", there));
  }
}

bool IsWithin(const Bounds& bounds, vtkDataSet* leaf, vtkIdType point) {
  Vec3 position{};
  leaf->GetPoint(point, position.data());
  // A position that is NaN is kept, to be refused as it is without bounds.
  return std::ranges::none_of(std::array{0, 1, 2}, [&](int axis) {
    return position[axis] < bounds.low[axis] || position[axis] > bounds.high[axis];
  });
}

// `own` has a flag for each point that is not a duplicate, in order; or none, if all are ours.
ParticleBlock OwnParticlesOf(vtkDataSet* leaf, const ParticleArrays& arrays,
                             const std::vector<bool>& own, const std::optional<Bounds>& bounds) {
  if (own.empty() && !bounds &&
      !leaf->GetPointData()->HasArray(vtkDataSetAttributes::GhostArrayName())) {
    return ParticlesOf(leaf, arrays, {});
  }
  const GhostPoints duplicates(leaf, vtkDataSetAttributes::DUPLICATEPOINT);
  const GhostPoints left_out(leaf, kLeftOut);
  size_t next = 0;
  return ParticlesOf(leaf, arrays, [&](vtkIdType point) {
    return !duplicates.Has(point) && (own.empty() || own[next++]) && !left_out.Has(point) &&
           (!bounds || IsWithin(*bounds, leaf, point));
  });
}

// Blocks are numbered as the leaves of the whole tree, which is the same on all ranks.
LeavesByZone NumberedBlocks(vtkDataObject* data) {
  const auto blocks = vtkCompositeDataSet::GetDataSets(data, /*preserveNull=*/true);
  LeavesByZone numbered;
  for (uint32_t at = 0; at < blocks.size(); ++at) {
    if (blocks[at] != nullptr && blocks[at]->GetNumberOfPoints() > 0) numbered[at] = blocks[at];
  }
  return numbered;
}

}  // namespace

ParticleStepDescription PointInput::Open(std::optional<double> time) {
  ParticleStepDescription step{time};
  if (paged_ != nullptr) {
    OpenPaged(step);
  } else {
    OpenInMemory(step);
  }
  step.arrays = arrays_;
  return step;
}

void PointInput::OpenInMemory(ParticleStepDescription& step) {
  data_ = upstream_.Update(step.time);
  job_.Together([&] { FindLeaves(); });
  const MovedCellArrays moved = MoveCellArraysToPoints(
      job_, leaves_, [&](const ArrayInfo& array) { return IsChosen(array); });
  WarnOnce(moved.warnings);
  Bytes mine;
  std::vector<std::string> unusable;
  job_.Together([&] { mine = DescribeLeaves(unusable); });
  AgreeOnArrays(job_.ranks().AllGather(mine), moved.names);
  WarnOfUnusable(unusable);
  ReadDetails(data_, NumberedBlocks(data_), step.time, step.field_data);
}

void PointInput::FindLeaves() {
  if (data_ != nullptr && !data_->IsA("vtkDataSet") && !data_->IsA("vtkCompositeDataSet")) {
    throw Error("Input is a ", data_->GetClassName(), ", which has no points.",
                data_->IsA("vtkTable") ? " Apply Table To Points first." : "");
  }
  leaves_.clear();
  for (vtkDataSet* leaf : vtkCompositeDataSet::GetDataSets(data_))
    leaves_.push_back(WithNamedArrays(leaf));
}

// Encodes each distinct set of arrays, after a flag that says whether a leaf with points has it.
Bytes PointInput::DescribeLeaves(std::vector<std::string>& unusable) const {
  Bytes described;
  std::set<std::pair<bool, std::string>> seen;
  for (vtkDataSet* leaf : leaves_) {
    NoteOtherArrays(leaf, Centering::kCells, unusable);
    const auto [entry, is_new] = seen.emplace(leaf->GetNumberOfPoints() > 0,
                                              EncodeParticleStep({PointArraysOf(leaf, unusable)}));
    if (!is_new) continue;
    AppendValue(described, entry->first);
    AppendSequence(described, entry->second);
  }
  return described;
}

// A leaf with no points need have no arrays, and counts only if there are no points at all.
void PointInput::AgreeOnArrays(const std::vector<Bytes>& by_rank,
                               const std::vector<std::string>& from_cells) {
  arrays_ = {{"", Centering::kPoints, ScalarType::kFloat32, 3}};
  std::optional<int> first_rank;
  for (int rank = 0; rank < std::ssize(by_rank); ++rank) {
    for (ByteReader reader(by_rank[rank]); !reader.rest().empty();) {
      const bool has_points = reader.Value<bool>();
      ParticleArrays arrays = DecodeParticleStep(reader.String(), "Input").arrays;
      std::erase_if(arrays, [&](const ArrayInfo& one) {
        return !one.IsCoordinates() && !Offer(one) && std::ranges::count(from_cells, one.name) == 0;
      });
      if (!first_rank && (has_points || arrays.size() > arrays_.size())) arrays_ = arrays;
      if (!has_points) continue;
      first_rank = first_rank.value_or(rank);
      RequireAlike(arrays_, *first_rank, arrays, rank);
      RequireAlike(arrays, rank, arrays_, *first_rank);
      if (arrays[0].type == ScalarType::kFloat64) arrays_[0] = arrays[0];
    }
  }
}

void PointInput::OpenPaged(ParticleStepDescription& step) {
  const Catalog& catalog = paged_->field()->catalog();
  if (catalog.IsMesh()) {
    throw Error(Quoted(paged_->field()->name()), " is an unstructured mesh. To write its points ",
                "as particles, apply Convert To Point Cloud first.");
  }
  paged_step_ = StepAt(catalog.times, step.time.value_or(0));
  arrays_ = {{"", Centering::kPoints, ScalarType::kFloat64, 3}};
  paged_arrays_.clear();
  std::vector<std::string> warnings;
  for (const ArrayInfo& array : ReadPagedDetails(step.time, step.field_data)) {
    const bool is_geometry = array.IsCoordinates() || IsGhostArray(array);
    if (array.centering == Centering::kCells && !is_geometry && IsChosen(array))
      warnings.push_back(CellValuesAreLeftOut(array));
    if (array.centering != Centering::kPoints || !(is_geometry || Offer(array))) continue;
    paged_arrays_.push_back(array);
    if (array.IsCoordinates() && array.absent_from.empty()) arrays_[0].type = array.type;
    if (is_geometry) continue;
    if (!array.absent_from.empty()) RefuseUnlike(array, " is in some zones, but not in others");
    arrays_.push_back(array);
  }
  WarnOnce(warnings);
  const auto plan =
      PlanChunks(catalog, choice_.budget_bytes / RecordBytes(arrays_), job_.ranks().size());
  chunks_ = plan[job_.ranks().rank()];
  batches_ = std::ranges::max(plan, {}, &std::vector<Chunk>::size).size();
}

std::vector<ParticleBlock> PointInput::Load(size_t batch) {
  const auto share = paged_ == nullptr ? FindStructuredShare(job_.ranks(), data_,
                                                             vtkDataSetAttributes::DUPLICATEPOINT)
                                       : std::nullopt;
  std::vector<ParticleBlock> blocks;
  job_.Together([&] {
    if (batch < chunks_.size()) blocks.push_back(LoadChunk(chunks_[batch]));
    std::vector<bool> own;
    if (share && share->own != std::vector{share->extent}) {
      own.resize(share->extent.Count());
      for (const Box& box : share->own) {
        ForEachIndex(box, [&](const Index3& at) { own[share->extent.OffsetOf(at)] = true; });
      }
    }
    for (vtkDataSet* leaf : leaves_) {
      if (leaf->GetNumberOfPoints() > 0)
        blocks.push_back(OwnParticlesOf(leaf, arrays_, own, choice_.bounds));
    }
  });
  for (const ParticleBlock& block : blocks) has_particles_ = has_particles_ || block.count > 0;
  return blocks;
}

void PointInput::CheckNotEmpty() const {
  if (choice_.allows_empty || AnyRank(job_.ranks(), has_particles_)) return;
  throw Error("Input has no points", choice_.bounds ? " within Bounds" : "",
              ", so there is nothing to store.");
}

ParticleBlock PointInput::LoadChunk(const Chunk& chunk) const {
  PagedField& field = *paged_->field();
  const Catalog& catalog = field.catalog();
  const Grid& grid = catalog.grid(chunk.zone);
  Box points = catalog.tiling(chunk.zone).Samples(Centering::kPoints, chunk.blocklets);
  for (int axis = 0; axis < 3; ++axis) {
    if (points.end[axis] < grid.points[axis]) --points.end[axis];  // The next chunk has that layer.
  }
  const auto data = NewDataSet(grid.kind);
  SetGeometry(data, Crop(grid, points));
  for (const ArrayInfo& array : paged_arrays_) {
    if (!array.IsIn(chunk.zone)) continue;
    const auto values = NewArray(array, points.Count());
    const uint32_t number = *FindArray(catalog.arrays, array.name, array.centering);
    ReadBox(job_, field, {paged_step_, chunk.zone, number}, points, DataOf(values));
    AttachToDataSet(data, array, values);
  }
  return OwnParticlesOf(data, arrays_, {}, choice_.bounds);
}

}  // namespace sluice
