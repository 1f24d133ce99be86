// The patch codecs' inner loops, for floats and doubles, in the processor's widest instructions.
// They fuse no operations, so every processor decodes the same values.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace sluice {

inline constexpr int8_t kLargeCode = -128;

template <class T>
struct Differences {
  T largest = 0;
  T squares = 0;  // The sum over the scaled differences. NaN if any value is.
  T low = 0;      // With `high`, the range of the values in `first`.
  T high = 0;
};

template <class T>
struct VectorLoops {
  // out[i] = weights[0] * from[i] + weights[1] * from[i + stride] + ..., for two weights or four.
  void (*weigh)(const T* from, int64_t stride, std::span<const T> weights, std::span<T> out);

  // Replaces each of `values` with its distance from its guess in whole steps, or 0 for NaN, and
  // moves the guess by as many. A code is that number, or kLargeCode.
  void (*quantize)(std::span<T> values, T* guesses, T step, int8_t* codes);

  // `first` must not be empty.
  Differences<T> (*compare)(std::span<const T> first, const T* second, T scale);

  static VectorLoops Best();
};

template <>
VectorLoops<float> VectorLoops<float>::Best();
template <>
VectorLoops<double> VectorLoops<double>::Best();

}  // namespace sluice
