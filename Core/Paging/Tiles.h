// Pages from a source that keeps its data in boxes of another size, such as patches or chunks.
#pragma once

#include "Core/Paging/ReadBox.h"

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

// Fills the targets from tiles of `tile_size`, each of which is loaded once and then let go.
void FillFromTiles(std::span<const BoxTarget> targets, const Index3& tile_size, int64_t tuple_bytes,
                   const std::function<std::shared_ptr<const Tile>(const Index3& place)>& load);

// Delivers pages, for which `fill` is given all the boxes of one array at once.
void ReadPagesAsBoxes(const Catalog& catalog, std::span<const Key> keys,
                      const PageSource::Deliver& deliver,
                      const std::function<void(const ArrayAt&, std::span<const BoxTarget>)>& fill);

}  // namespace sluice
