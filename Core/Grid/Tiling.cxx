#include "Core/Grid/Tiling.h"

namespace sluice {

std::vector<Box> MortonChunks(const Box& blocklets, int64_t side) {
  Box places;
  for (int axis = 0; axis < 3; ++axis) places.end[axis] = (blocklets.end[axis] + side - 1) / side;
  std::vector<Box> chunks;
  for (const uint64_t code : MortonCodes(places)) {
    const Index3 at = MortonIndex(code);
    Box cube;
    for (int axis = 0; axis < 3; ++axis) {
      cube.begin[axis] = at[axis] * side;
      cube.end[axis] = cube.begin[axis] + side;
    }
    chunks.push_back(Intersection(cube, blocklets));
  }
  return chunks;
}

}  // namespace sluice
