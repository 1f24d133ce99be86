#include "Core/Sources/InMemory/PieceSource.h"

namespace sluice {

void PieceSource::Read(std::span<const Key> keys, const Deliver& deliver) {
  std::vector<BoxRead> reads;
  std::vector<size_t> offsets{0};
  for (const Key& key : keys) {
    const ArrayInfo& array = catalog_.arrays[key.array];
    reads.push_back({key.step, key.zone, key.array, catalog_.Page(key.zone, key.array, key.page)});
    offsets.push_back(offsets.back() + reads.back().samples.Count() * array.TupleBytes());
  }
  const auto pages = std::make_unique_for_overwrite<std::byte[]>(offsets.back());
  for (size_t at = 0; at < keys.size(); ++at) reads[at].out = pages.get() + offsets[at];
  peer_hits_ += exchange_.Read(reads);
  for (size_t at = 0; at < keys.size(); ++at) {
    deliver(at, {reads[at].out, offsets[at + 1] - offsets[at]});
  }
}

}  // namespace sluice
