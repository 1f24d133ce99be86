// Lossless compression with zstd. Thread-safe.
#pragma once

#include "Core/Base/Bytes.h"

namespace sluice {

// Appends one frame to `out`. Byte n of every record is stored together, which brings the similar
// high bytes of numbers side by side.
void AppendZstd(Bytes& out, ByteView records, size_t record_bytes);

// The same for bytes that are mostly small and seldom repeat in long runs, but for runs of zeros.
void AppendZstdOfCodes(Bytes& out, ByteView codes);

// Throws Error unless `frame` holds exactly records.size() bytes.
void ExpandZstd(ByteView frame, size_t record_bytes, ByteSpan records);

// Takes a whole frame from `in`. Throws Error if none starts there.
ByteView TakeZstdFrame(ByteReader& in);

// The records of the next frame. No records have no frame.
template <class Record>
std::vector<Record> TakeZstd(ByteReader& in, size_t count) {
  std::vector<Record> records(count);
  if (count == 0) return records;
  ExpandZstd(TakeZstdFrame(in), sizeof(Record), std::as_writable_bytes(std::span(records)));
  return records;
}

}  // namespace sluice
