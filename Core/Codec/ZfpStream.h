// Plain fixed-accuracy ZFP for one page of floats or doubles.
#pragma once

#include <vector>

#include "Core/Codec/PageCodec.h"

namespace sluice {

// Components follow one another, each as blocks of four samples a side with x varying fastest. A
// block is coded without the axes along which it has one sample, as it does in the layer that a
// page shares with its neighbours. The values must be finite.
template <class T>
Bytes EncodeZfp(std::span<const T> values, const PageShape& shape, double tolerance);

// Safe for any bytes. Throws Error if there are more than such a page could need.
template <class T>
void DecodeZfp(ByteView stream, const PageShape& shape, double tolerance, std::span<T> values);

}  // namespace sluice
