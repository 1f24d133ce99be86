// How the ranks learn what grids their pieces make up.
#pragma once

#include "Core/Grid/Catalog.h"
#include "Core/Grid/Join.h"
#include "Core/Parallel/Collectives.h"

namespace sluice {

struct PieceDescription {
  Catalog catalog;  // The piece as a field of one zone, with its arrays and conventions.
  std::array<Vec3, 8> corners{};
  std::array<uint8_t, 2> ghost_use{};  // The bits that GhostUseOf gives, by centering.
  std::string name;
  int64_t local = -1;  // Its position among this rank's pieces; -1 if it is another rank's.

  [[nodiscard]] const std::vector<BlockName>& path() const { return catalog.zones[0].path; }
  [[nodiscard]] GridPiece Geometry() const { return {catalog.grid(0), corners}; }
};

void AppendDescription(Bytes& out, const PieceDescription& piece);

// Calls `visit` with the pieces of each block, which are those with the same path. `pieces` must be
// sorted by block, as GatherPieces and JoinPieces return them.
void ForEachBlock(std::span<const PieceDescription> pieces,
                  const std::function<void(std::span<const PieceDescription>)>& visit);

// Collective. Every rank's pieces, by block and then by rank. `mine` is from AppendDescription.
std::vector<PieceDescription> GatherPieces(Communicator& ranks, ByteView mine);

struct JoinedBlocks {
  struct Place {
    uint32_t block = 0;
    Index3 start{};
  };

  std::vector<PieceDescription> blocks;  // Each as if it were one piece.
  std::vector<Place> mine;               // Where each of this rank's pieces lies in its block.
};

// Collective. Joins neighbouring ranks' pieces on the way up a tree, so that usually no rank hears
// of them all. Returns nothing, on all ranks, unless the pieces of each block differ only in their
// grids and together make up one grid.
std::optional<JoinedBlocks> JoinPieces(Communicator& ranks, ByteView mine);

}  // namespace sluice
