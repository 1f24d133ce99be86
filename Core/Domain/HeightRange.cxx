#include "Core/Domain/HeightRange.h"

#include "Core/Paging/ReadBox.h"

namespace sluice {

Bounds MeasureHeights(Job& job, PageSource& source, const Domain& domain, uint32_t step) {
  const Catalog& catalog = domain.catalog();
  const uint32_t array = *domain.heights();
  std::vector<Key> keys;
  for (uint32_t zone = 0; zone < catalog.ZoneCount(); ++zone) {
    if (domain.mesh() != nullptr && !domain.mesh()->part(zone).is_traced) continue;
    for (const uint64_t code : MortonCodes(catalog.tiling(zone).Blocklets()))
      keys.push_back({step, zone, array, code});
  }
  const auto [first, last] = ShareOf(std::ssize(keys), job.ranks());
  std::vector<Bounds> of_pages(last - first);
  ReadPages(job, source, std::span(keys).subspan(first, last - first),
            [&](size_t at, ByteView page) {
              WithScalarType(catalog.arrays[array].type, [&]<class T>(T) {
                for (const T stored : ToVector<T>(page)) {
                  const auto height = static_cast<double>(stored);
                  if (!domain.form().missing().IsMissingComponent(height))
                    of_pages[at].Include(Vec3{0, 0, height});
                }
              });
            });
  Bounds bounds;
  for (const Bounds& of_page : of_pages) bounds.Include(of_page);
  return bounds;
}

}  // namespace sluice
