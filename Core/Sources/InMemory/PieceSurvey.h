// How the ranks learn what grids their pieces make up.
#pragma once

#include "Core/Grid/Catalog.h"
#include "Core/Grid/Join.h"
#include "Core/Parallel/Collectives.h"

namespace sluice {

struct PieceDescription {
  Catalog catalog;  // It is described as a store of it would be.
  std::array<Vec3, 8> corners{};
  std::array<uint8_t, 2> ghost_use{};  // By centering.
  std::string name;
  int64_t local = -1;  // Its place, if it is this rank's.

  [[nodiscard]] const std::vector<BlockName>& path() const { return catalog.zones[0].path; }
  [[nodiscard]] GridPiece Geometry() const { return {catalog.grid(0), corners}; }
};

void AppendDescription(Bytes& out, const PieceDescription& piece);

// Calls `visit` with the pieces of each block. They must be in the order that the calls below give.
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
  std::vector<Place> mine;
};

// Collective. Joins neighbouring ranks' pieces on the way up a tree, so that no rank hears of them
// all. Nothing unless the pieces of each block are alike and make up one grid.
std::optional<JoinedBlocks> JoinPieces(Communicator& ranks, ByteView mine);

}  // namespace sluice
