#include "Core/Sources/ReadBox.h"

namespace sluice {

void ReadBox(Job& job, PageSource& source, const ArrayAt& which, const Box& samples,
             std::byte* out) {
  const ArrayInfo& info = source.catalog().arrays[which.array];
  const Tiling tiling = source.catalog().tiling(which.zone);
  const uint32_t step = StepOfPages(source, which);
  std::vector<Key> keys;
  for (const uint64_t blocklet : MortonCodes(tiling.OwnersOf(samples))) {
    keys.push_back({step, which.zone, which.array, blocklet});
  }
  ReadPages(job, source, keys, [&](size_t at, ByteView page) {
    const uint64_t blocklet = keys[at].page;
    CopyBox(Intersection(tiling.Owned(info.centering, blocklet), samples), info.TupleBytes(),
            page.data(), tiling.Page(info.centering, blocklet), out, samples);
  });
}

}  // namespace sluice
