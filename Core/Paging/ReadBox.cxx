#include "Core/Paging/ReadBox.h"

#include <atomic>

namespace sluice {

void ReadBox(Job& job, PageSource& source, uint32_t step, uint32_t array, const Box& samples,
             std::byte* out) {
  const ArrayInfo& info = source.catalog().arrays[array];
  const Tiling tiling = source.catalog().tiling();
  const std::vector<uint64_t> blocklets = MortonCodes(tiling.OwnersOf(samples));
  const int64_t page_bytes = tiling.Page(info.centering, 0).Count() * info.TupleBytes();
  const int64_t batch_pages = std::clamp<int64_t>(8 * kMiB / page_bytes, 1, 1024);
  const int64_t batches = (std::ssize(blocklets) + batch_pages - 1) / batch_pages;

  std::atomic<int64_t> done = 0;
  const auto read_batch = [&](int64_t batch) {
    std::vector<Key> keys;
    const int64_t end = std::min((batch + 1) * batch_pages, std::ssize(blocklets));
    for (int64_t at = batch * batch_pages; at < end; ++at) {
      keys.push_back({step, 0, array, blocklets[at]});
    }
    source.Read(keys, [&](size_t at, ByteView page) {
      const uint64_t blocklet = keys[at].blocklet;
      CopyBox(Intersection(tiling.Owned(info.centering, blocklet), samples), info.TupleBytes(),
              page.data(), tiling.Page(info.centering, blocklet), out, samples);
    });
    ++done;
  };
  job.team().ForEach(batches, read_batch, [&] {
    job.SetProgress(static_cast<double>(done) / static_cast<double>(batches));
    job.Poll();
  });
}

}  // namespace sluice
