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

std::optional<uint64_t> PageAtIndices(const Tiling& tiling, const Vec3& position) {
  const Index3 cells = tiling.Samples(Centering::kCells, tiling.Blocklets()).end;
  Index3 cell{};
  for (int axis = 0; axis < 3; ++axis) {
    if (!(position[axis] >= 0 && position[axis] <= static_cast<double>(cells[axis])))
      return std::nullopt;
    cell[axis] = static_cast<int64_t>(position[axis]);
  }
  return tiling.OwnerOf(cell);
}

double PagesCrossed(const Tiling& tiling, const Vec3& move) {
  double pages = 0;
  for (int axis = 0; axis < 3; ++axis)
    pages = std::max(pages, std::abs(move[axis]) / static_cast<double>(tiling.cells()[axis]));
  return pages;
}

}  // namespace sluice
