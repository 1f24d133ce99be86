#include "Core/Base/Zstd.h"

#include <zstd.h>

#include <memory>
#include <new>

namespace sluice {
namespace {

constexpr int kLevel = 1;

void Transpose(ByteView in, size_t rows, size_t columns, ByteSpan out) {
  for (size_t column = 0; column < columns; ++column) {
    for (size_t row = 0; row < rows; ++row) out[column * rows + row] = in[row * columns + column];
  }
}

}  // namespace

void AppendZstd(Bytes& out, ByteView records, size_t record_bytes) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  Bytes planes(records.size());
  Transpose(records, records.size() / record_bytes, record_bytes, planes);
  const size_t start = out.size();
  out.resize(start + ZSTD_compressBound(planes.size()));
  const size_t size = ZSTD_compressCCtx(context.get(), out.data() + start, out.size() - start,
                                        planes.data(), planes.size(), kLevel);
  if (ZSTD_isError(size) != 0) throw Error("zstd failed: ", ZSTD_getErrorName(size), ".");
  out.resize(start + size);
}

void ExpandZstd(ByteView frame, size_t record_bytes, ByteSpan records) {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  Bytes planes(records.size());
  const size_t size =
      ZSTD_decompressDCtx(context.get(), planes.data(), planes.size(), frame.data(), frame.size());
  if (size != planes.size()) throw Error("a zstd frame does not decode to its stated size");
  Transpose(planes, record_bytes, records.size() / record_bytes, records);
}

}  // namespace sluice
