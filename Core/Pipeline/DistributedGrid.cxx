#include "Core/Pipeline/DistributedGrid.h"

#include "Core/Blocklets/Preview.h"
#include "Core/Blocklets/Schema.h"

namespace sluice {

DistributedGrid::DistributedGrid(Job& job, vtkDataObject* data) : job_(job) {
  // A piece is described as a store of it would be.
  std::string mine;
  job.Together([&] {
    local_.emplace(data);
    if (local_->Empty()) return;
    const Grid& grid = local_->grid();
    mine =
        EncodeSchema({{grid, {1, 1, 1}, local_->Arrays(), {}}, ChoosePreviewPoints(grid.points)});
  });
  std::vector<Grid> parts;
  for (const Bytes& theirs : job.ranks().AllGather(AsBytes(mine))) {
    if (theirs.empty()) continue;
    Catalog piece = DecodeSchema(std::string(AsText(theirs)), "Input").catalog;
    parts.push_back(std::move(piece.grid));
    for (ArrayInfo& array : piece.arrays) {
      if (!FindArray(arrays_, array.name, array.centering)) arrays_.push_back(std::move(array));
    }
  }
  if (parts.empty())
    throw Error("Input is empty. If it comes from a file, that could not be read.");
  grid_ = Join(parts);
  DropPartitionGhosts(Centering::kPoints);
  DropPartitionGhosts(Centering::kCells);
}

std::vector<Piece> DistributedGrid::Pieces(const std::vector<ArrayInfo>& arrays, bool copy) const {
  std::vector<Piece> pieces;
  job_.Together([&] {
    if (!local_->Empty()) pieces.push_back(local_->PieceOf(grid_, arrays, copy));
  });
  return pieces;
}

void DistributedGrid::DropPartitionGhosts(Centering centering) {
  uint8_t use = 0;
  for (const uint8_t theirs : AllGatherValue(job_.ranks(), local_->GhostUseOf(centering))) {
    use |= theirs;
  }
  if (use == 0 || (use & kGhostsHide) != 0) return;
  std::erase_if(arrays_, [&](const ArrayInfo& array) {
    return array.centering == centering && IsGhostArray(array);
  });
}

}  // namespace sluice
