#include "Core/Sources/RangeScan.h"

#include "Core/Paging/ReadPages.h"
#include "Core/Sources/PageSearch.h"
#include "Core/Sources/PageValues.h"

namespace sluice {
namespace {

struct Scan {
  RangesByZone zones;
  int64_t bytes = 0;

  [[nodiscard]] int64_t Charge() const { return bytes; }
};

struct RangeInZone {
  uint64_t zone = 0;
  PageRange range;
};

Bytes ScanShare(Job& job, PageSource& source, const ScannedRanges::Request& request) {
  const Catalog& catalog = source.catalog();
  const ArrayInfo& array = catalog.arrays[request.array];
  std::vector<Key> keys;
  for (uint32_t zone = 0; zone < ZonesOfField(catalog); ++zone) {
    if (!array.IsIn(zone)) continue;
    for (const uint64_t page : AllPagesOf(source, request.step, zone))
      keys.push_back({request.step, zone, request.array, page});
  }
  const auto share = ShareOf(std::ssize(keys), job.ranks());
  const auto mine = std::span(keys).subspan(share.first, share.second - share.first);
  Bytes ranges(mine.size() * sizeof(RangeInZone));
  ReadPages(job, source, mine, [&](size_t at, ByteView page) {
    std::vector<double> values = ValuesOfPage(catalog, array, page);
    KeepComponent(catalog.AtOneLevel(array).components, request.component, values);
    RangeInZone found{mine[at].zone, {mine[at].page}};
    for (const double value : values) found.range.Include({0, value, value});
    std::memcpy(&ranges[at * sizeof(found)], &found, sizeof(found));
  });
  return ranges;
}

}  // namespace

RangesByZone ScannedRanges::Of(Job& job, PageSource& source, const Request& request,
                               const std::function<void()>& serve) {
  const Catalog& catalog = source.catalog();
  RangesByZone kept;
  bool lacks_some = false;
  job.Together(
      [&] {
        for (uint32_t zone = 0; zone < ZonesOfField(catalog) && !lacks_some; ++zone) {
          if (!catalog.arrays[request.array].IsIn(zone)) continue;
          kept[zone] = source.RangesOfPages({request.step, zone, request.array}, request.component);
          lacks_some = !kept[zone];
        }
      },
      serve);
  if (!lacks_some) return kept;
  const std::array<int64_t, 3> name{request.step, request.array, request.component};
  const auto earlier = scans_.Find<Scan>(name);
  if (!AnyRank(job.ranks(), !earlier)) return earlier->zones;

  Bytes mine;
  job.Together([&] { mine = ScanShare(job, source, request); }, serve);
  const std::vector<Bytes> all = job.ranks().AllGather(mine);
  auto scan = std::make_shared<Scan>();
  job.Together([&] {
    std::map<uint32_t, std::vector<PageRange>> pages;
    for (const Bytes& theirs : all) {
      for (const auto& [zone, range] : ToVector<RangeInZone>(theirs)) pages[zone].push_back(range);
      scan->bytes += std::ssize(theirs);
    }
    for (auto& [zone, ranges] : pages)
      scan->zones[zone] = std::make_shared<RangeList>(std::move(ranges));
  });
  scans_.SetCapacity(std::max(request.kept_bytes, scan->bytes));
  return scans_.Get<Scan>(name, [&] { return scan; })->zones;
}

}  // namespace sluice
