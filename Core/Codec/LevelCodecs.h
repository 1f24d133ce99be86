// The three ways to code one component of a patch, level by level. docs/format-patches.md describes
// each byte.
//
// An encoder appends to each level's bytes. A decoder is given the levels from the coarsest to the
// one that is wanted, is safe for any bytes, and throws Error for impossible ones.
#pragma once

#include "Core/Codec/Samples.h"

namespace sluice {

// For each level, from the coarsest. The last is 1, 1, 1.
using LevelStrides = std::span<const Index3>;

// Differences from the mean of two neighbours' bits. T is an unsigned integer.
template <class T>
void EncodeExact(const Samples<T>& values, LevelStrides strides, std::span<Bytes> out);
template <class T>
Samples<T> DecodeExact(const Index3& size, LevelStrides strides, std::span<ByteReader> in);

// The two lossy codecs take floats or doubles, and a NaN may decode to anything. Their encoders
// return the values that will be decoded. The caller must check those, since `tolerance` is only a
// target.

// Each level is interpolated from the decoded one before it, and the residuals are quantized.
template <class T>
Samples<T> EncodePredictive(const Samples<T>& values, LevelStrides strides, double tolerance,
                            std::span<Bytes> out);
template <class T>
Samples<T> DecodePredictive(const Index3& size, LevelStrides strides, std::span<ByteReader> in);

// Multilinear B-spline wavelets, and ZFP for each subband (Fan et al. 2021, section 4.2).
template <class T>
Samples<T> EncodeWavelet(const Samples<T>& values, LevelStrides strides, double tolerance,
                         std::span<Bytes> out);
template <class T>
Samples<T> DecodeWavelet(const Index3& size, LevelStrides strides, std::span<ByteReader> in);

}  // namespace sluice
