#include "Core/Paging/Site.h"

#include "Core/Grid/BoundsTree.h"

namespace sluice {

PageList Site::PagesAt(const Spot& spot) const {
  PageList pages;
  const auto add = [&](int slot, const Array& array, uint32_t first, uint32_t second) {
    pages.Set(slot, {{first, spot.zone, array.number, spot.blocklet}, array.form});
    if (second == first) return;
    pages.Set(slot + 1, {{second, spot.zone, array.number, spot.blocklet}, array.form});
  };
  if (spot.level == Spot::kAllPages) {
    add(kValuesSlot, values, steps[0], steps[1]);
    if (heights) add(kHeightsSlot, *heights, steps[0], steps[1]);
  }
  if (points && facts[0]->outlines[spot.zone].points_step != ZoneOutline::kNoPoints) {
    add(kPointsSlot, spot.level > 0 ? Array{NodeArray(spot.level)} : *points,
        facts[0]->outlines[spot.zone].points_step, facts[1]->outlines[spot.zone].points_step);
  }
  return pages;
}

}  // namespace sluice
