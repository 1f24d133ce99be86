#include "Core/Paging/PageSet.h"

#include "Core/Grid/BoundsTree.h"
#include "Core/Grid/Catalog.h"
#include "Core/Mesh/CellPage.h"

namespace sluice {

namespace {

PageList PagesOfTwoMeshes(const PageSet& set, const PageRef& ref) {
  PageList pages;
  for (int side = 0; side < 2; ++side) {
    const auto page = static_cast<uint32_t>(ref.page >> (32 * side));
    if (page == kNoPage) continue;
    const ZoneOutline& outline = set.facts[side]->outlines[ref.zone];
    pages.Set(kValuesSlot + side,
              {{set.time_steps[side], ref.zone, set.values.number, page}, set.values.transform});
    pages.Set(kCellsSlot + side, {{outline.cells_step, ref.zone, kCellsArray, page}});
    pages.Set(kPointsSlot + side,
              {{outline.points_step, ref.zone, set.points.value_or(set.values).number, page}});
  }
  return pages;
}

}  // namespace

PageList PageSet::PagesAt(const PageRef& ref) const {
  if (ref.level == PageRef::kTwoMeshes) return PagesOfTwoMeshes(*this, ref);
  PageList pages;
  const auto add = [&](int slot, const Array& array, uint32_t first, uint32_t second) {
    pages.Set(slot, {{first, ref.zone, array.number, ref.page}, array.transform});
    if (second == first) return;
    pages.Set(slot + 1, {{second, ref.zone, array.number, ref.page}, array.transform});
  };
  if (ref.level == PageRef::kAllPages) {
    add(kValuesSlot, values, time_steps[0], time_steps[1]);
    if (heights) add(kHeightsSlot, *heights, time_steps[0], time_steps[1]);
    if (outer_count > 0) add(kOuterSlot, values, outer_steps[0], outer_steps[outer_count - 1]);
  }
  if (points && facts[0]->outlines[ref.zone].points_step != ZoneOutline::kNoPoints) {
    add(kPointsSlot, ref.level > 0 ? Array{NodeArray(ref.level)} : *points,
        facts[0]->outlines[ref.zone].points_step, facts[1]->outlines[ref.zone].points_step);
    if (const uint32_t filed = facts[0]->outlines[ref.zone].cells_step;
        filed != ZoneOutline::kNoPoints) {
      add(kCellsSlot, {kCellsArray}, filed, filed);
    }
  }
  return pages;
}

}  // namespace sluice
