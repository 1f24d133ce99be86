// Compresses one page. The first byte of the result names the method, so it needs no other record.
#pragma once

#include "Core/Base/ScalarType.h"
#include "Core/Grid/Box.h"
#include "Core/Grid/MissingValues.h"

namespace sluice {

enum class Compression : uint8_t { kNone, kZstd, kZfp };

struct PageShape {
  Index3 size{};
  ScalarType type = ScalarType::kFloat32;
  int components = 1;

  [[nodiscard]] int64_t Tuples() const { return size[0] * size[1] * size[2]; }
  [[nodiscard]] int64_t TupleBytes() const { return components * SizeOf(type); }
};

// Replaces the contents of `out`. With kZfp, every floating-point sample that cannot be `missing`
// decodes to within `tolerance`, and all else exactly. A page with no negative value decodes to
// none either. A method that would not make the page smaller gives way to a simpler one.
// Thread-safe.
void EncodePage(ByteView page, const PageShape& shape, Compression compression, double tolerance,
                Bytes& out, const MissingValues& missing = MissingValues());

// The page, which lies in `encoded` or in `scratch`. Throws Error if it does not have that shape.
ByteView DecodePage(ByteView encoded, const PageShape& shape, Bytes& scratch);

}  // namespace sluice
