#include "Core/Sources/Blocklets/BlockletStore.h"

namespace sluice {

void BlockletStore::Read(std::span<const Key> keys, const Deliver& deliver) {
  size_t found = 0;
  Bytes scratch;
  store().GetMany(keys, [&](size_t at, ByteView value) {
    const ArrayInfo& array = catalog().Array(keys[at].array);
    const Box samples = catalog().Page(keys[at].zone, keys[at].array, keys[at].page);
    deliver(at, DecodeValue(value, ShapeOf(array, samples), scratch));
    ++found;
  });
  if (found != keys.size()) throw CorruptData(name(), "a page is missing from its tables");
}

int64_t BlockletStore::PreviewBytes(uint32_t array) const {
  int64_t points = 0;
  for (uint32_t zone = 0; zone < catalog().ZoneCount(); ++zone) {
    const Index3& size = schema().preview_points[zone];
    if (size != catalog().grid(zone).points) points += Box{{}, size}.Count();
  }
  return points * catalog().arrays[array].TupleBytes();
}

}  // namespace sluice
