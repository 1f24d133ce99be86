// Lossless compression with zstd. Thread-safe.
#pragma once

#include "Core/Base/Bytes.h"

namespace sluice {

// Appends one frame to `out`. Byte n of every record is stored together, which brings the similar
// high bytes of numbers side by side.
void AppendZstd(Bytes& out, ByteView records, size_t record_bytes);

// Throws Error unless `frame` holds exactly records.size() bytes.
void ExpandZstd(ByteView frame, size_t record_bytes, ByteSpan records);

}  // namespace sluice
