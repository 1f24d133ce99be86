#include "Core/Geometry/Layered/HeightRange.h"

#include "Core/Grid/Masks.h"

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
  const Bounds all = IncludeAllRanks(job.ranks(), mine);
  if (!(all.low[2] < all.high[2])) throw Error("VerticalCoordinate has no range of heights.");
  return {all.low[2], all.high[2]};
}

std::optional<uint32_t> FindHeights(const Catalog& catalog, const Conventions& conventions,
                                    uint32_t velocity) {
  const std::string& name = conventions.vertical;
  if (name.empty()) return std::nullopt;
  const auto found = FindArray(catalog.arrays, name, Centering::kPoints);
  if (!found || catalog.arrays[*found].components != 1 || IsMask(catalog.arrays[*found])) {
    throw Error("VerticalCoordinate: ", Quoted(name),
                " is not a point array with one component that could hold heights.");
  }
  for (uint32_t zone = 0; zone < catalog.ZoneCount(); ++zone) {
    if (catalog.arrays[*found].IsIn(zone) || !catalog.arrays[velocity].IsIn(zone)) continue;
    throw Error("VerticalCoordinate: ", Describe(catalog.zones, zone), " has no ",
                Describe(catalog.arrays[*found]), ".");
  }
  if (conventions.period[2] > 0)
    throw Error("Period cannot wrap z when VerticalCoordinate gives it.");
  return found;
}

}  // namespace sluice
