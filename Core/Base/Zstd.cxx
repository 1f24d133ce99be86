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

void AppendFrame(Bytes& out, ByteView bytes, int shortest_match) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, kLevel);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_minMatch, shortest_match);
  const size_t room = ZSTD_compressBound(bytes.size());
  const auto frame = std::make_unique_for_overwrite<std::byte[]>(room);
  const size_t size = ZSTD_compress2(context.get(), frame.get(), room, bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) throw Error("zstd failed: ", ZSTD_getErrorName(size), ".");
  Append(out, {frame.get(), size});
}

}  // namespace

void AppendZstd(Bytes& out, ByteView records, size_t record_bytes) {
  Bytes planes(records.size());
  Transpose(records, records.size() / record_bytes, record_bytes, planes);
  AppendFrame(out, planes, 0);
}

void AppendZstdOfCodes(Bytes& out, ByteView codes) { AppendFrame(out, codes, 7); }

void ExpandZstd(ByteView frame, size_t record_bytes, ByteSpan records) {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  Bytes shuffled(record_bytes > 1 ? records.size() : 0);
  const ByteSpan planes = record_bytes > 1 ? ByteSpan(shuffled) : records;
  const size_t size =
      ZSTD_decompressDCtx(context.get(), planes.data(), planes.size(), frame.data(), frame.size());
  if (size != planes.size()) throw Error("a zstd frame does not decode to its stated size");
  if (record_bytes > 1) Transpose(planes, record_bytes, records.size() / record_bytes, records);
}

ByteView TakeZstdFrame(ByteReader& in) {
  const size_t size = ZSTD_findFrameCompressedSize(in.rest().data(), in.rest().size());
  if (ZSTD_isError(size) != 0) throw Error("a zstd frame is not whole");
  return in.Take(size);
}

}  // namespace sluice
