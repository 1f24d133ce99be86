#include "Core/Sources/Tiles.h"

namespace sluice {

std::map<uint64_t, std::vector<const BoxTarget*>> GroupByTile(std::span<const BoxTarget> targets,
                                                              const Index3& tile_size) {
  std::map<uint64_t, std::vector<const BoxTarget*>> by_tile;
  for (const BoxTarget& target : targets) {
    ForEachIndex(TilesOf(target.box, tile_size),
                 [&](const Index3& place) { by_tile[MortonCode(place)].push_back(&target); });
  }
  return by_tile;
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
      pages.emplace_back(catalog.PageBytes(which.zone, which.array, keys[at].page));
      targets.push_back(
          {catalog.Page(which.zone, which.array, keys[at].page), pages.back().data()});
    }
    fill({which.step, which.zone, which.array}, targets);
    for (size_t at = 0; at < pages.size(); ++at) deliver(positions[at], pages[at]);
  }
}

}  // namespace sluice
