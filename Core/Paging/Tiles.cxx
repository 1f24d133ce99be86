#include "Core/Paging/Tiles.h"

#include <map>

namespace sluice {

void FillFromTiles(std::span<const BoxTarget> targets, const Index3& tile_size, int64_t tuple_bytes,
                   const std::function<std::shared_ptr<const Tile>(const Index3& place)>& load) {
  std::map<uint64_t, std::vector<const BoxTarget*>> by_tile;
  for (const BoxTarget& target : targets) {
    ForEachIndex(TilesOf(target.box, tile_size),
                 [&](const Index3& place) { by_tile[MortonCode(place)].push_back(&target); });
  }
  for (const auto& [code, wanting] : by_tile) {
    const std::shared_ptr<const Tile> tile = load(MortonIndex(code));
    for (const BoxTarget* target : wanting) {
      CopyBox(Intersection(tile->box, target->box), tuple_bytes, tile->tuples.data(), tile->box,
              target->out, target->box);
    }
  }
}

void ReadPagesAsBoxes(const Catalog& catalog, std::span<const Key> keys,
                      const PageSource::Deliver& deliver,
                      const std::function<void(const ArrayAt&, std::span<const BoxTarget>)>& fill) {
  std::map<Key, std::vector<size_t>> by_array;
  for (size_t at = 0; at < keys.size(); ++at) {
    by_array[{keys[at].step, keys[at].zone, keys[at].array}].push_back(at);
  }
  for (const auto& [which, positions] : by_array) {
    std::vector<Bytes> pages;
    std::vector<BoxTarget> targets;
    for (const size_t at : positions) {
      pages.emplace_back(catalog.PageBytes(which.zone, which.array, keys[at].blocklet));
      targets.push_back(
          {catalog.Page(which.zone, which.array, keys[at].blocklet), pages.back().data()});
    }
    fill({which.step, which.zone, which.array}, targets);
    for (size_t at = 0; at < pages.size(); ++at) deliver(positions[at], pages[at]);
  }
}

}  // namespace sluice
