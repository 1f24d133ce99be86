#include "Core/Geometry/Layered/HeightRange.h"

namespace sluice {
namespace {

Bounds MeasureShareOfHeights(Job& job, PageSource& source, const HeightsToMeasure& heights) {
  const Catalog& catalog = source.catalog();
  std::vector<Key> keys;
  for (const uint32_t zone : heights.zones) {
    for (const uint64_t page : MortonCodes(catalog.tiling(zone).Blocklets()))
      keys.push_back({heights.time_step, zone, heights.array, page});
  }
  const auto [first, last] = ShareOf(std::ssize(keys), job.ranks());
  std::vector<Bounds> of_pages(last - first);
  ReadPages(job, source, std::span(keys).subspan(first, last - first),
            [&](size_t at, ByteView page) {
              WithScalarType(catalog.arrays[heights.array].type, [&]<class T>(T) {
                for (const T stored : ToVector<T>(page)) {
                  const auto height = static_cast<double>(stored);
                  if (!heights.missing.IsMissingComponent(height))
                    of_pages[at].Include(Vec3{0, 0, height});
                }
              });
            });
  Bounds bounds;
  for (const Bounds& of_page : of_pages) bounds.Include(of_page);
  return bounds;
}

}  // namespace

std::pair<double, double> MeasureHeights(Job& job, PageSource& source,
                                         const HeightsToMeasure& heights,
                                         const std::function<void()>& serve) {
  Bounds mine;
  job.Together([&] { mine = MeasureShareOfHeights(job, source, heights); }, serve);
  Bounds all;
  for (const Bounds& theirs : AllGatherValue(job.ranks(), mine)) all.Include(theirs);
  if (!(all.low[2] < all.high[2])) throw Error("VerticalCoordinate has no range of heights.");
  return {all.low[2], all.high[2]};
}

}  // namespace sluice
