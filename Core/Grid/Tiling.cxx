#include "Core/Grid/Tiling.h"

#include <bit>

namespace sluice {

std::vector<Box> MortonChunks(const Box& blocklets, int64_t side) {
  const Index3 cube{side, side, side};
  std::vector<Box> chunks;
  for (const uint64_t code : MortonCodes(TilesOf(blocklets, cube))) {
    chunks.push_back(Intersection(SpanOfTiles(BoxAt(MortonIndex(code)), cube), blocklets));
  }
  return chunks;
}

std::vector<Box> LargestMortonChunks(const Box& blocklets,
                                     const std::function<bool(const Box&)>& fits) {
  auto side = static_cast<int64_t>(std::bit_ceil<uint64_t>(std::ranges::max(blocklets.end)));
  while (side > 1 && !fits(Intersection(blocklets, {{}, {side, side, side}}))) side /= 2;
  return MortonChunks(blocklets, side);
}

}  // namespace sluice
