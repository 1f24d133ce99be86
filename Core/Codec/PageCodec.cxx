#include "Core/Codec/PageCodec.h"

#include "Core/Base/Zstd.h"
#include "Core/Codec/BoundedZfp.h"

namespace sluice {

void EncodePage(ByteView page, const PageShape& shape, Compression compression, double tolerance,
                Bytes& out, const MissingValues& missing) {
  out.clear();
  if (compression != Compression::kNone) {
    AppendValue(out, Compression::kZstd);
    AppendZstd(out, page, shape.TupleBytes());
  }
  if (out.empty() || out.size() > page.size()) {
    out.assign(1, static_cast<std::byte>(Compression::kNone));
    Append(out, page);
  }
  if (compression == Compression::kZfp && tolerance > 0 && IsFloating(shape.type)) {
    Bytes lossy{static_cast<std::byte>(Compression::kZfp)};
    AppendBoundedZfp(lossy, page, shape, tolerance, missing);
    if (lossy.size() < out.size()) out.swap(lossy);
  }
}

ByteView DecodePage(ByteView encoded, const PageShape& shape, Bytes& scratch) {
  ByteReader reader(encoded);
  const auto method = reader.Value<Compression>();
  const size_t bytes = shape.Tuples() * shape.TupleBytes();
  if (method == Compression::kNone && reader.rest().size() == bytes) return reader.rest();
  scratch.resize(bytes);
  if (method == Compression::kZstd) {
    ExpandZstd(reader.rest(), shape.TupleBytes(), scratch);
  } else if (method == Compression::kZfp && IsFloating(shape.type)) {
    ExpandBoundedZfp(reader.rest(), shape, scratch);
  } else {
    throw Error("a page has the wrong size or an unknown compression");
  }
  return scratch;
}

}  // namespace sluice
