#include "Core/Sources/BoxLayout.h"

#include <bit>

#include "Core/Paging/RangeIndex.h"

namespace sluice {
namespace {

// The side of the largest cube of blocklets that is a range of Morton codes and has at most
// `most_pages` pages.
int64_t SideOfCube(int64_t most_pages) {
  return int64_t{1} << (std::bit_width(static_cast<uint64_t>(most_pages)) - 1) / 3;
}

}  // namespace

Box BlockletsOfGroup(const Tiling& tiling, uint64_t group) {
  constexpr int64_t kSide = 1 << kGroupBits / 3;
  return Intersection(SpanOfTiles(BoxAt(MortonIndex(group)), {kSide, kSide, kSide}),
                      tiling.Blocklets());
}

bool BoxLayout::HasPage(const Key& key) const {
  return Contains(source_.catalog().tiling(key.zone).Blocklets(), BoxAt(MortonIndex(key.page)));
}

int64_t BoxLayout::BytesOf(const Key& key) const {
  return source_.catalog().PageBytes(key.zone, key.array, key.page);
}

PageTotals BoxLayout::TotalsOf(const ArrayAt& which) const {
  const uint32_t zone = which.zone;
  const uint32_t array = which.array;
  const int64_t largest = BytesOf({which.step, zone, array, 0});
  const Catalog& catalog = source_.catalog();
  auto bytes = static_cast<double>(catalog.Array(array).TupleBytes());
  if (IsNodeArray(array)) {
    const auto nodes_on = [&](int level) {
      return static_cast<double>(catalog.tree(zone).Nodes(level).Count());
    };
    return {nodes_on(LevelOfNodes(array)), bytes * nodes_on(LevelOfNodes(array) - 1), largest};
  }
  const Tiling tiling = catalog.tiling(zone);
  for (int axis = 0; axis < 3; ++axis) {
    const int64_t shared = catalog.Page(zone, array, 0).Size(axis) - tiling.cells()[axis];
    bytes *= static_cast<double>(catalog.grid(zone).Cells(axis) +
                                 shared * tiling.Blocklets().Size(axis));
  }
  return {static_cast<double>(tiling.Blocklets().Count()), bytes, largest};
}

// Neighbours lie within one cube of 8 x 8 x 8 blocklets.
bool BoxLayout::AreNeighbours(uint64_t page, uint64_t other) const {
  return page >> 9 == other >> 9;
}

std::vector<uint32_t> BoxLayout::CompanionsOf(uint32_t zone, uint32_t array) const {
  if (!source_.catalog().arrays[array].IsCoordinates()) return {};
  std::vector<uint32_t> arrays;
  for (int level = source_.catalog().tree(zone).TopLevel(); level > 0; --level)
    arrays.push_back(NodeArray(level));
  return arrays;
}

std::vector<PageGroup> BoxLayout::GroupsOf(uint32_t zone, int64_t most_pages) const {
  std::vector<PageGroup> groups;
  for (const Box& cube :
       MortonChunks(source_.catalog().tiling(zone).Blocklets(), SideOfCube(most_pages)))
    groups.push_back({zone, MortonCode(cube.begin), most_pages});
  return groups;
}

// All the nodes of the search tree go with the zone's first group.
std::vector<uint64_t> BoxLayout::PagesOf(const PageGroup& group, uint32_t /*step*/,
                                         uint32_t array) const {
  const Catalog& catalog = source_.catalog();
  if (IsNodeArray(array)) {
    if (group.first_page != 0) return {};
    return MortonCodes(catalog.tree(group.zone).Nodes(LevelOfNodes(array)));
  }
  const int64_t side = SideOfCube(group.most_pages);
  const Box cube = Shifted({{}, {side, side, side}}, MortonIndex(group.first_page));
  return MortonCodes(Intersection(cube, catalog.tiling(group.zone).Blocklets()));
}

}  // namespace sluice
