#include <blosc.h>
#include <zlib.h>

#include <algorithm>
#include <bit>

#include "Core/Base/Zstd.h"
#include "Core/Sources/InPlace/Zarr/ZarrArray.h"

namespace sluice {
namespace {

// None of our libraries has Castagnoli's polynomial.
uint32_t Crc32c(ByteView bytes) {
  static constexpr std::array<uint32_t, 256> kTable = [] {
    std::array<uint32_t, 256> table{};
    for (uint32_t byte = 0; byte < 256; ++byte) {
      table[byte] = byte;
      for (int bit = 0; bit < 8; ++bit)
        table[byte] = table[byte] >> 1 ^ (table[byte] & 1) * 0x82f63b78;
    }
    return table;
  }();
  uint32_t sum = ~0U;
  for (const std::byte byte : bytes)
    sum = sum >> 8 ^ kTable[(sum ^ static_cast<uint8_t>(byte)) & 0xff];
  return ~sum;
}

bool ExpandBlosc(ByteView stored, Bytes& out) {
  size_t bytes = 0;
  return stored.size() >= BLOSC_MIN_HEADER_LENGTH &&
         blosc_cbuffer_validate(stored.data(), stored.size(), &bytes) == 0 && bytes == out.size() &&
         std::cmp_equal(blosc_decompress_ctx(stored.data(), out.data(), out.size(), 1), bytes);
}

bool ExpandDeflate(ByteView stored, Bytes& out) {
  constexpr int kZlibOrGzip = MAX_WBITS + 32;
  z_stream stream{};
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<std::byte*>(stored.data()));
  stream.avail_in = static_cast<uInt>(stored.size());
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = static_cast<uInt>(out.size());
  if (inflateInit2(&stream, kZlibOrGzip) != Z_OK) throw std::bad_alloc();
  const int status = inflate(&stream, Z_FINISH);
  inflateEnd(&stream);
  return status == Z_STREAM_END && stream.avail_out == 0;
}

Bytes Unshuffled(const Bytes& planes, size_t element_bytes) {
  Bytes elements = planes;
  const size_t count = planes.size() / element_bytes;
  for (size_t byte = 0; byte < element_bytes && count > 0; ++byte) {
    for (size_t at = 0; at < count; ++at)
      elements[at * element_bytes + byte] = planes[byte * count + at];
  }
  return elements;
}

}  // namespace

Bytes DecodeZarrChunk(ByteView stored, const ZarrCodecs& codecs, int64_t value_bytes,
                      int64_t bytes) {
  if (codecs.has_checksum) {
    if (stored.size() < sizeof(uint32_t) ||
        ByteReader(stored.last(4)).Value<uint32_t>() != Crc32c(stored.first(stored.size() - 4)))
      throw Error("its checksum does not match");
    stored = stored.first(stored.size() - 4);
  }
  Bytes values(bytes);
  bool is_whole = true;
  switch (codecs.compressor) {
    case ZarrCompressor::kBlosc: is_whole = ExpandBlosc(stored, values); break;
    case ZarrCompressor::kDeflate: is_whole = ExpandDeflate(stored, values); break;
    case ZarrCompressor::kZstd: ExpandZstd(stored, 1, values); break;
    case ZarrCompressor::kNone:
      is_whole = stored.size() == values.size();
      if (is_whole) std::ranges::copy(stored, values.begin());
  }
  if (!is_whole) throw Error("it does not decode to the ", bytes, " bytes of a chunk");
  if (codecs.shuffled_bytes > 1) values = Unshuffled(values, codecs.shuffled_bytes);
  if (codecs.is_big_endian != (std::endian::native == std::endian::big)) {
    for (auto value = values.begin(); value != values.end(); value += value_bytes)
      std::reverse(value, value + value_bytes);
  }
  return values;
}

}  // namespace sluice
