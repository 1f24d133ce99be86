#include "Core/Grid/Tiling.h"

namespace sluice {

std::vector<Box> MortonChunks(const Box& blocklets, int64_t side) {
  const Index3 cube{side, side, side};
  std::vector<Box> chunks;
  for (const uint64_t code : MortonCodes(TilesOf(blocklets, cube))) {
    chunks.push_back(Intersection(SpanOfTiles(BoxAt(MortonIndex(code)), cube), blocklets));
  }
  return chunks;
}

}  // namespace sluice
