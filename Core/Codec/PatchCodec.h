// Compresses one patch into levels of resolution, with a guaranteed error bound. Thread-safe.
#pragma once

#include "Core/Codec/PageCodec.h"
#include "Core/Grid/Vec3.h"

namespace sluice {

// Files store these numbers.
enum class PatchCodec : uint8_t { kWaveletZfp, kPredictive, kExact };

struct PatchShape : PageShape {
  // Level l has the samples at multiples of strides[l]. From one level to the next each is halved
  // or kept, and the last are 1.
  std::vector<Index3> strides;
};

// What lossy coding has cost, over the samples that cannot stand for missing data.
struct CodingLoss {
  double largest = 0;
  double squares = 0;
  int64_t samples = 0;
  double low = kInfinity;
  double high = -kInfinity;

  void Add(const CodingLoss& other);

  // In decibels, against the range of the values. Infinite if nothing was lost.
  [[nodiscard]] double Psnr() const;
};

// Returns each level's bytes. Decoding all levels gives every floating-point sample that cannot be
// `missing` to within `tolerance`, and all else exactly. A component with no negative value gets
// none, at any level. `tuples` must not be empty.
std::vector<Bytes> EncodePatch(ByteView tuples, const PatchShape& shape, PatchCodec codec,
                               double tolerance, const MissingValues& missing, CodingLoss& loss);

// `levels` starts with the coarsest, and the result has the tuples of the last one given. Safe for
// any bytes. Throws Error if they are not those of a patch of that shape.
Bytes DecodePatch(std::span<const ByteView> levels, const PatchShape& shape);

}  // namespace sluice
