// One level of the multilinear B-spline wavelet transform, by lifting.
#pragma once

#include "Core/Codec/Stencils.h"

namespace sluice {

// Band b has the details along the axes whose bits are set in b, and is smooth along the others.
template <class T>
using Bands = std::array<Samples<T>, 8>;

using AxisSet = std::array<bool, 3>;

inline Index3 BandSize(Index3 size, const AxisSet& axes, int band) {
  for (int axis = 0; axis < 3; ++axis) {
    const int64_t details = axes[axis] ? size[axis] / 2 : 0;
    size[axis] = (band >> axis & 1) != 0 ? details : size[axis] - details;
  }
  return size;
}

// The update step of lifting: what the details add to the even slices, so that they keep the mean.
template <class T>
Samples<T> UpdateFrom(const Samples<T>& details, int axis, int64_t evens) {
  return ApplyStencil(details, axis, evens, {-1, 2, {0.25, 0.25}}, [](int64_t k) {
    return Stencil<T>{k == 0 ? 0 : -1, 1, {0.5}};
  });
}

template <class T>
void AddTimes(T sign, const Samples<T>& terms, Samples<T>& sums) {
  const T* from = terms.data();
  for (T& sum : sums.values()) sum += sign * *from++;
}

// There must be at least three samples along each of `axes`.
template <class T>
Bands<T> Analyse(Samples<T> values, const AxisSet& axes) {
  Bands<T> bands{std::move(values)};
  for (int axis = 0; axis < 3; ++axis) {
    for (int band = 0; axes[axis] && band < 1 << axis; ++band) {
      if (bands[band].count() == 0) continue;
      Samples<T> even = EveryOther(bands[band], axis, 0);
      Samples<T>& odd = bands[band + (1 << axis)] = EveryOther(bands[band], axis, 1);
      AddTimes(T{-1}, InterpolateOdd(even, axis, odd.size()[axis], false), odd);
      AddTimes(T{1}, UpdateFrom(odd, axis, even.size()[axis]), even);
      bands[band] = std::move(even);
    }
  }
  return bands;
}

template <class T>
Samples<T> Synthesize(Bands<T> bands, const AxisSet& axes) {
  for (int axis = 2; axis >= 0; --axis) {
    for (int band = 0; axes[axis] && band < 1 << axis; ++band) {
      Samples<T>& even = bands[band];
      Samples<T>& odd = bands[band + (1 << axis)];
      if (even.count() == 0) continue;
      AddTimes(T{-1}, UpdateFrom(odd, axis, even.size()[axis]), even);
      AddTimes(T{1}, InterpolateOdd(even, axis, odd.size()[axis], false), odd);
      even = Interleave(even, odd, axis);
    }
  }
  return std::move(bands[0]);
}

}  // namespace sluice
