#include "Core/Paging/ReadPages.h"

namespace sluice {

void ReadPages(Job& job, PageSource& source, std::span<const Key> keys,
               const PageSource::Deliver& deliver) {
  std::vector<size_t> starts{0};
  int64_t bytes = 0;
  for (size_t at = 0; at < keys.size(); ++at) {
    bytes += source.layout().BytesOf(keys[at]);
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

Bytes ReadPage(PageSource& source, const Key& key) {
  Bytes page;
  source.Read({&key, 1}, [&](size_t, ByteView bytes) { Append(page, bytes); });
  return page;
}

uint32_t StepOfPages(const PageSource& source, const ArrayAt& which) {
  if (IsArrayOfCells(which.array))
    return source.FactsAt(which.step)->outlines[which.zone].cells_step;
  if (!IsNodeArray(which.array) && !source.catalog().Array(which.array).IsCoordinates())
    return which.step;
  return source.FactsAt(which.step)->outlines[which.zone].points_step;
}

}  // namespace sluice
