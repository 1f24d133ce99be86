#include "FieldFilters/FieldBounds.h"

namespace sluice {

FieldBounds::FieldBounds(FieldInput& input, bool needs_heights) {
  const uint32_t zones = ZonesOfField(input.catalog());
  std::optional<uint32_t> array;
  input.Together([&] {
    for (uint32_t zone = 0; zone < zones && !array; ++zone)
      array = HeightsOf(input.source(), input.step(), zone);
  });
  if (array && needs_heights) heights_ = input.RangesOf(*array, 0);
  input.Together([&] {
    for (uint32_t zone = 0; zone < zones; ++zone) {
      Bounds bounds = input.Search(zone).ZoneBounds();
      if (heights_.contains(zone)) {
        PageRange all;
        for (const PageRange& group : heights_.at(zone)->Groups()) all.Include(group);
        std::tie(bounds.low[2], bounds.high[2]) = std::tie(all.low, all.high);
      }
      whole_.Include(bounds);
    }
  });
}

Vec3 FieldBounds::OrOnDiagonal(const Vec3& given, double share) const {
  Vec3 point = given;
  for (int axis = 0; axis < 3 && given == kUnsetPoint; ++axis) {
    if (whole_.low[axis] <= whole_.high[axis])
      point[axis] = std::lerp(whole_.low[axis], whole_.high[axis], share);
  }
  return point;
}

Bounds FieldBounds::OfPage(uint32_t zone, uint64_t page, Bounds bounds) {
  if (!heights_.contains(zone)) return bounds;
  const PageRange range = lookups_.try_emplace(zone, *heights_.at(zone)).first->second.OfPage(page);
  std::tie(bounds.low[2], bounds.high[2]) = std::tie(range.low, range.high);
  return bounds;
}

}  // namespace sluice
