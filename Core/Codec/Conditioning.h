// What is done to values around a lossy codec, so that it treats all sizes alike and makes no value
// negative in an array that has none.
#pragma once

#include <cmath>
#include <limits>
#include <span>

#include "Core/Base/Bytes.h"

namespace sluice {

template <class T>
struct Conditioning {
  static constexpr T kNoFloor = -std::numeric_limits<T>::infinity();

  int16_t exponent = 0;  // The codec sees the values times this power of two.
  T floor = kNoFloor;    // No decoded value is below it.

  // NaN among the values is left out.
  static Conditioning For(std::span<const T> values, double tolerance) {
    // Far from 1, a codec's own arithmetic would overflow or underflow.
    constexpr int kMostUnscaled = 50;
    T low = -kNoFloor;
    for (const T value : values) low = value < low ? value : low;
    const int size = std::ilogb(tolerance);
    return {static_cast<int16_t>(std::abs(size) > kMostUnscaled ? -size : 0),
            low >= 0 && std::isfinite(low) ? low : kNoFloor};
  }

  static Conditioning Take(ByteReader& in) { return {in.Value<int16_t>(), in.Value<T>()}; }
  void AppendTo(Bytes& out) const {
    AppendValue(out, exponent);
    AppendValue(out, floor);
  }

  [[nodiscard]] bool DoesAnything() const { return exponent != 0 || floor != kNoFloor; }
  [[nodiscard]] double Scaled(double tolerance) const { return std::ldexp(tolerance, exponent); }

  void Scale(std::span<T> values) const { Shift(values, exponent); }
  void Restore(std::span<T> values) const {
    Shift(values, -exponent);
    if (floor == kNoFloor) return;
    for (const T least = floor; T & value : values) value = value < least ? least : value;
  }

 private:
  static void Shift(std::span<T> values, int bits) {
    if (bits == 0) return;
    for (T& value : values) value = std::ldexp(value, bits);
  }
};

}  // namespace sluice
