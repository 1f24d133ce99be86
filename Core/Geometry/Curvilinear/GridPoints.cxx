#include "Core/Geometry/Curvilinear/GridPoints.h"

#include <map>

#include "Core/Paging/ReadPages.h"

namespace sluice {

std::vector<Vec3> ReadPoints(const CurvilinearGrid& curvilinear, PageSource& origin, uint32_t step,
                             uint32_t zone, const std::vector<Index3>& indices) {
  const Catalog& catalog = curvilinear.catalog();
  std::vector<Vec3> points(indices.size());
  if (catalog.grid(zone).kind != GridKind::kCurvilinear) {
    std::ranges::transform(indices, points.begin(),
                           [&](const Index3& at) { return catalog.grid(zone).PointAt(at); });
    return points;
  }
  std::map<uint64_t, std::vector<size_t>> by_blocklet;
  for (size_t at = 0; at < indices.size(); ++at)
    by_blocklet[catalog.tiling(zone).OwnerOf(indices[at])].push_back(at);
  const uint32_t array = *FindCoordinates(catalog.arrays);
  const uint32_t filed_step = StepOfPages(origin, {step, zone, array});
  std::vector<Key> keys;
  for (const auto& [blocklet, wanted] : by_blocklet)
    keys.push_back({filed_step, zone, array, blocklet});
  origin.Read(keys, [&](size_t key, ByteView page) {
    const Bytes aligned(page.begin(), page.end());
    const Box box = catalog.Page(zone, array, keys[key].page);
    for (const size_t at : by_blocklet.at(keys[key].page))
      points[at] = curvilinear.PointAt(aligned.data(), box.OffsetOf(indices[at]));
  });
  return points;
}

}  // namespace sluice
