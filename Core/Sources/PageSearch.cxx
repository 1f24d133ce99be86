#include "Core/Sources/PageSearch.h"

#include "Core/Mesh/MeshIndex.h"
#include "Core/Paging/ReadPages.h"

namespace sluice {
namespace {

using PageTest = std::function<bool(const Bounds&)>;
using PageVisit = std::function<void(uint64_t, const Bounds&)>;

Bounds AtAllHeights(Bounds bounds) {
  bounds.low[2] = -kInfinity;
  bounds.high[2] = kInfinity;
  return bounds;
}

// It halves the box along its longest side.
void SearchLattice(const Grid& grid, const Tiling& tiling, const Box& blocklets,
                   const PageTest& test, const PageVisit& visit) {
  const Box points = tiling.Samples(Centering::kPoints, blocklets);
  Bounds bounds;
  ForEachIndex({{}, {2, 2, 2}}, [&](Index3 at) {
    for (int axis = 0; axis < 3; ++axis)
      at[axis] = at[axis] == 0 ? points.begin[axis] : points.end[axis] - 1;
    bounds.Include(grid.PointAt(at));
  });
  if (!test(bounds)) return;
  if (blocklets.Count() == 1) return visit(MortonCode(blocklets.begin), bounds);
  const Index3 size = blocklets.Sizes();
  const auto axis = std::ranges::max_element(size) - size.begin();
  std::array halves{blocklets, blocklets};
  halves[0].end[axis] = halves[1].begin[axis] = blocklets.begin[axis] + size[axis] / 2;
  for (const Box& half : halves) SearchLattice(grid, tiling, half, test, visit);
}

void SearchTree(const PageSearch& search, int level, const Index3& node, const PageTest& test,
                const PageVisit& visit) {
  const uint32_t filed = StepOfPages(search.source, {search.step, search.zone, NodeArray(level)});
  const auto bounds =
      ToVector<FloatBounds>(search.read({filed, search.zone, NodeArray(level), MortonCode(node)}));
  const Box children = search.source.catalog().tree(search.zone).Children(level, node);
  ForEachIndex(children, [&](const Index3& child) {
    const Bounds own = FromFloatBounds(bounds[children.OffsetOf(child)]);
    if (!test(own)) return;
    level == 1 ? visit(MortonCode(child), own) : SearchTree(search, level - 1, child, test, visit);
  });
}

}  // namespace

std::optional<uint32_t> HeightsOf(const PageSource& source, uint32_t step, uint32_t zone) {
  const Catalog& catalog = source.catalog();
  if (catalog.conventions.vertical.empty()) return std::nullopt;
  const auto found = FindArray(catalog.arrays, catalog.conventions.vertical, Centering::kPoints);
  const bool is_there = found && catalog.arrays[*found].IsIn(zone) &&
                        source.FactsAt(step)->Has(*found) &&
                        catalog.arrays[*found].components == catalog.MeshLevels();
  return is_there ? found : std::nullopt;
}

Bounds PageSearch::ZoneBounds() const {
  const Grid& grid = source.catalog().grid(zone);
  const Bounds bounds =
      grid.HasPagedPoints() ? source.FactsAt(step)->outlines[zone].bounds : BoundsOf(grid);
  return HeightsOf(source, step, zone) ? AtAllHeights(bounds) : bounds;
}

void PageSearch::ForEachPage(const PageTest& may_hold, const PageVisit& visit) const {
  const Catalog& catalog = source.catalog();
  const bool is_layered = HeightsOf(source, step, zone).has_value();
  const PageTest test = [&](const Bounds& bounds) {
    return may_hold(is_layered ? AtAllHeights(bounds) : bounds);
  };
  const PageVisit take = [&](uint64_t page, const Bounds& bounds) {
    visit(page, is_layered ? AtAllHeights(bounds) : bounds);
  };
  if (!may_hold(ZoneBounds())) return;
  if (catalog.IsMesh()) {
    const auto index = source.MeshAt(step, zone);
    for (uint64_t page = 0; page < index->pages.size(); ++page) {
      const Bounds bounds = FromFloatBounds(index->pages[page].bounds);
      if (index->pages[page].traced_cells > 0 && test(bounds)) take(page, bounds);
    }
  } else if (catalog.grid(zone).HasPagedPoints()) {
    SearchTree(*this, catalog.tree(zone).TopLevel(), {}, test, take);
  } else {
    SearchLattice(catalog.grid(zone), catalog.tiling(zone), catalog.tiling(zone).Blocklets(), test,
                  take);
  }
}

std::vector<uint64_t> AllPagesOf(const PageSource& source, uint32_t step, uint32_t zone) {
  if (!source.catalog().IsMesh()) return MortonCodes(source.catalog().tiling(zone).Blocklets());
  std::vector<uint64_t> pages(source.MeshAt(step, zone)->pages.size());
  std::iota(pages.begin(), pages.end(), 0);
  return pages;
}

}  // namespace sluice
