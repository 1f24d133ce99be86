#include "Core/Paging/PageSet.h"

#include "Core/Grid/BoundsTree.h"

namespace sluice {

PageList PageSet::PagesAt(const PageRef& ref) const {
  PageList pages;
  const auto add = [&](int slot, const Array& array, uint32_t first, uint32_t second) {
    pages.Set(slot, {{first, ref.zone, array.number, ref.page}, array.transform});
    if (second == first) return;
    pages.Set(slot + 1, {{second, ref.zone, array.number, ref.page}, array.transform});
  };
  if (ref.level == PageRef::kAllPages) {
    add(kValuesSlot, values, time_steps[0], time_steps[1]);
    if (heights) add(kHeightsSlot, *heights, time_steps[0], time_steps[1]);
  }
  if (points && facts[0]->outlines[ref.zone].points_step != ZoneOutline::kNoPoints) {
    add(kPointsSlot, ref.level > 0 ? Array{NodeArray(ref.level)} : *points,
        facts[0]->outlines[ref.zone].points_step, facts[1]->outlines[ref.zone].points_step);
  }
  return pages;
}

}  // namespace sluice
