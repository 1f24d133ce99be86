// Pages from a source that keeps its data in boxes of another size, such as patches or chunks.
#pragma once

#include <map>

#include "Core/Sources/ReadBox.h"

namespace sluice {

struct Tile {
  Box box;
  Bytes tuples;

  [[nodiscard]] int64_t Charge() const { return 256 + std::ssize(tuples); }
};

struct BoxTarget {
  Box box;
  std::byte* out = nullptr;
};

// Lists the targets that overlap each tile, by the tile's Morton code. Going tile by tile loads
// each tile just once, however little is cached.
std::map<uint64_t, std::vector<const BoxTarget*>> GroupByTile(std::span<const BoxTarget> targets,
                                                              const Index3& tile_size);

// Delivers pages, for which `fill` is given all the boxes of one array at once.
void ReadPagesAsBoxes(const Catalog& catalog, std::span<const Key> keys,
                      const PageSource::Deliver& deliver,
                      const std::function<void(const ArrayAt&, std::span<const BoxTarget>)>& fill);

}  // namespace sluice
