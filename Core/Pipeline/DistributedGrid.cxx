#include "Core/Pipeline/DistributedGrid.h"

#include <vtkDataSet.h>

#include <numeric>

#include "Core/Grid/Masks.h"
#include "Core/Pipeline/BlockTree.h"
#include "Core/Pipeline/FieldConventions.h"
#include "Core/Pipeline/LeafArrays.h"
#include "Core/Sources/InMemory/PieceSurvey.h"

namespace sluice {

DistributedGrid::DistributedGrid(Job& job, vtkDataObject* data) : job_(job) {
  Bytes mine;
  job.Together([&] { mine = DescribeLeaves(data); });
  std::optional<JoinedBlocks> joined;
  if (job.ranks().size() > 1) joined = JoinPieces(job.ranks(), mine);
  const std::vector<Part> parts =
      joined ? std::move(joined->blocks) : GatherPieces(job.ranks(), mine);
  if (parts.empty())
    throw Error("Input is empty. If it comes from a file, that could not be read.");

  conventions_ = parts[0].catalog.conventions;
  for (const Part& part : parts) conventions_.AdoptFillValues(part.catalog.conventions);
  const bool is_composite =
      AnyRank(job.ranks(), data != nullptr && data->IsA("vtkCompositeDataSet"));
  ForEachBlock(parts, [&](std::span<const Part> block) { AddBlock(block, is_composite); });
  for (size_t at = 0; joined && at < locals_.size(); ++at) {
    locals_[at].zone = joined->mine[at].block;
    locals_[at].start = joined->mine[at].start;
  }
  DropPartitionGhosts(Centering::kPoints, parts);
  DropPartitionGhosts(Centering::kCells, parts);
}

Bytes DistributedGrid::DescribeLeaves(vtkDataObject* data) {
  Bytes described;
  for (const Leaf& leaf : LeavesOf(data)) {
    LocalGrid local(leaf.data);
    if (local.Empty()) continue;
    const Catalog catalog{{{local.grid(), leaf.path}},
                          {1, 1, 1},
                          local.Arrays(),
                          {},
                          ConventionsOfLeaf(data, leaf.data)};
    const std::array ghost_use{GhostUseOf(leaf.data, Centering::kPoints),
                               GhostUseOf(leaf.data, Centering::kCells)};
    AppendDescription(described, {catalog, local.Corners(), ghost_use, leaf.partition_name});
    locals_.push_back({std::move(local)});
  }
  return described;
}

void DistributedGrid::AddBlock(std::span<const Part> parts, bool is_composite) {
  std::vector<GridPiece> pieces;
  for (const Part& part : parts) pieces.push_back(part.Geometry());
  const std::optional<JoinedGrid> joined = Join(pieces);
  // With more ranks than cells, VTK gives some of them a flat piece.
  if (joined && IsCovered(*joined, pieces, !is_composite))
    return AddZone({joined->grid, parts[0].path()}, parts, joined->starts);
  if (!is_composite) {
    throw Error(joined ? Text("Input: its pieces leave a hole in ", Describe(joined->grid))
                       : "Input: its pieces disagree about the grid's origin, spacing or "
                         "coordinates, or one of these is NaN",
                ". Apply Resample To Image first.");
  }
  for (uint32_t at = 0; at < parts.size(); ++at) {
    Zone zone = parts[at].catalog.zones[0];
    zone.path.push_back({at, parts[at].name});
    AddZone(std::move(zone), parts.subspan(at, 1), std::array<Index3, 1>{});
  }
}

void DistributedGrid::AddZone(Zone zone, std::span<const Part> parts,
                              std::span<const Index3> starts) {
  const auto number = static_cast<uint32_t>(zones_.size());
  if (number == kMaxZones) throw Error("Input has over ", kMaxZones, " zones, which is the limit.");
  for (size_t at = 0; at < parts.size(); ++at) {
    for (const ArrayInfo& array : parts[at].catalog.arrays) AddArray(array);
    if (parts[at].local < 0) continue;
    locals_[parts[at].local].zone = number;
    locals_[parts[at].local].start = starts[at];
  }
  for (ArrayInfo& array : arrays_) {
    const auto has_it = [&](const Part& part) {
      return FindArray(part.catalog.arrays, array.name, array.centering).has_value();
    };
    if (!IsGhostArray(array) && std::ranges::none_of(parts, has_it))
      array.absent_from.push_back(number);
  }
  zones_.push_back(std::move(zone));
}

void DistributedGrid::AddArray(const ArrayInfo& array) {
  if (!IncludeArray(array, arrays_)) return;
  std::vector<uint32_t>& absent_from = arrays_.back().absent_from;
  absent_from.resize(IsGhostArray(array) ? 0 : zones_.size());
  std::iota(absent_from.begin(), absent_from.end(), 0);
}

void DistributedGrid::DropPartitionGhosts(Centering centering, std::span<const Part> parts) {
  uint8_t use = 0;
  for (const Part& part : parts) use |= part.ghost_use[static_cast<int>(centering)];
  if (use == 0 || (use & kGhostsHide) != 0) return;
  std::erase_if(arrays_, [&](const ArrayInfo& array) {
    return array.centering == centering && IsGhostArray(array);
  });
}

std::vector<std::string> DistributedGrid::OtherArrays() const {
  std::vector<std::string> notes;
  for (const Local& local : locals_)
    std::ranges::copy(local.grid.OtherArrays(), std::back_inserter(notes));
  return notes;
}

LeavesByZone DistributedGrid::Leaves() const {
  LeavesByZone leaves;
  for (const Local& local : locals_) leaves.emplace(local.zone, local.grid.data());
  return leaves;
}

std::vector<Piece> DistributedGrid::Pieces(const std::vector<ArrayInfo>& arrays, bool copy) const {
  std::vector<Piece> pieces;
  job_.Together([&] {
    for (const auto& [grid, zone, start] : locals_) {
      const auto is_wanted = [&, zone = zone](uint32_t at) {
        return arrays[at].IsIn(zone) && FindArray(arrays_, arrays[at].name, arrays[at].centering);
      };
      pieces.push_back(grid.PieceOf(zone, start, arrays, is_wanted, copy));
    }
  });
  return pieces;
}

}  // namespace sluice
