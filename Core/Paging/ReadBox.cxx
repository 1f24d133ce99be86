#include "Core/Paging/ReadBox.h"

namespace sluice {

void ReadPages(Job& job, PageSource& source, std::span<const Key> keys,
               const PageSource::Deliver& deliver) {
  const Catalog& catalog = source.catalog();
  std::vector<size_t> starts{0};
  int64_t bytes = 0;
  for (size_t at = 0; at < keys.size(); ++at) {
    bytes += catalog.PageBytes(keys[at].zone, keys[at].array, keys[at].blocklet);
    if (bytes < 8 * kMiB && at + 1 - starts.back() < 1024 && at + 1 < keys.size()) continue;
    starts.push_back(at + 1);
    bytes = 0;
  }
  const int64_t batches = std::ssize(starts) - 1;
  const auto read_batch = [&](int64_t batch) {
    const size_t first = starts[batch];
    source.Read(keys.subspan(first, starts[batch + 1] - first),
                [&](size_t at, ByteView page) { deliver(first + at, page); });
  };
  job.ForEach(batches, read_batch);
}

uint32_t StepOfPages(const PageSource& source, const ArrayAt& which) {
  if (!source.catalog().arrays[which.array].IsCoordinates()) return which.step;
  return source.FactsAt(which.step)->outlines[which.zone].points_step;
}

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
    const uint64_t blocklet = keys[at].blocklet;
    CopyBox(Intersection(tiling.Owned(info.centering, blocklet), samples), info.TupleBytes(),
            page.data(), tiling.Page(info.centering, blocklet), out, samples);
  });
}

}  // namespace sluice
