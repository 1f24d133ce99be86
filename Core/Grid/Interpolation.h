// Trilinear interpolation of one component of an array, one point at a time.
#pragma once

#include <cstring>

#include "Core/Grid/Grid.h"

namespace sluice {

// Linear interpolation that is exact at both ends and between equal values. At an end, the other
// value is not used, even if it is NaN.
inline double Blend(double a, double b, double weight) {
  if (weight == 0 || a == b) return a;
  return weight == 1 ? b : a + weight * (b - a);
}

// An array of tuples over a box.
struct BoxView {
  const std::byte* data;
  Box box;
  int components;

  template <class T>
  [[nodiscard]] double At(const Index3& at, int component) const {
    T value;
    std::memcpy(&value, data + (box.OffsetOf(at) * components + component) * sizeof(T), sizeof(T));
    return static_cast<double>(value);
  }

  // Between `corner` and its upper neighbours, which are not read along an axis of weight 0.
  template <class T, int kAxis = 2>
  [[nodiscard]] double Interpolate(Index3 corner, const Vec3& weights, int component) const {
    if constexpr (kAxis < 0) {
      return At<T>(corner, component);
    } else {
      const double lower = Interpolate<T, kAxis - 1>(corner, weights, component);
      if (weights[kAxis] == 0) return lower;
      ++corner[kAxis];
      return Blend(lower, Interpolate<T, kAxis - 1>(corner, weights, component), weights[kAxis]);
    }
  }
};

}  // namespace sluice
