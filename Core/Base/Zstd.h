// Lossless compression with zstd. Thread-safe.
#pragma once

#include "Core/Base/Bytes.h"

namespace sluice {

// Appends one frame to `out`. Byte n of every record is stored together, which brings the similar
// high bytes of numbers side by side.
void AppendZstd(Bytes& out, ByteView records, size_t record_bytes);

// As AppendZstd, tuned for bytes that are mostly small and whose only long repeats are runs of
// zeros.
void AppendZstdOfCodes(Bytes& out, ByteView codes);

// Throws Error unless `frame` holds exactly records.size() bytes.
void ExpandZstd(ByteView frame, size_t record_bytes, ByteSpan records);

// Takes a whole frame from `in`. Throws Error if none starts there.
ByteView TakeZstdFrame(ByteReader& in);

// Decodes the next zstd frame as `count` records. If `count` is 0 there is no frame to take.
template <class Record>
std::vector<Record> TakeZstd(ByteReader& in, size_t count) {
  std::vector<Record> records(count);
  if (count == 0) return records;
  ExpandZstd(TakeZstdFrame(in), sizeof(Record), std::as_writable_bytes(std::span(records)));
  return records;
}

}  // namespace sluice
