// ZFP with a guaranteed error bound, for float and double pages.
//
// ZFP alone misses its tolerance where magnitudes differ widely, and leaves NaN undefined. So the
// encoder hides such samples from ZFP, decodes its own output, and stores exactly every sample that
// is still out of bounds.
#pragma once

#include "Core/Codec/PageCodec.h"

namespace sluice {

// `tolerance` is positive and finite.
void AppendBoundedZfp(Bytes& out, ByteView page, const PageShape& shape, double tolerance,
                      const MissingValues& missing);

// Throws Error if `encoded` is not a page of that shape.
void ExpandBoundedZfp(ByteView encoded, const PageShape& shape, ByteSpan page);

}  // namespace sluice
