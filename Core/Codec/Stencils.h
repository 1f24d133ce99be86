// Weighted sums of neighbouring slices: the interpolation and lifting of the patch codecs.
#pragma once

#include "Core/Codec/Samples.h"
#include "Core/Codec/VectorLoops.h"

namespace sluice {

// Slice k of a result is a sum over `count` slices from k + `first` on.
template <class T>
struct Stencil {
  int64_t first = 0;
  int64_t count = 1;
  std::array<T, 4> weights{1};
};

// Computes `slices` slices along `axis`. The stencil `inner` is used wherever it fits, and edge(k)
// gives the stencil of any other slice k.
template <class T, class Edge>
Samples<T> ApplyStencil(const Samples<T>& from, int axis, int64_t slices, const Stencil<T>& inner,
                        const Edge& edge) {
  Samples<T> out(WithAxis(from.size(), axis, slices));
  const int64_t given = from.size()[axis];
  const int64_t count = from.SliceCount(axis);
  const int64_t stacks = from.Stacks(axis);
  const int64_t begin = -inner.first;
  const int64_t end = std::min(slices, given + 1 - inner.first - inner.count);
  if (begin < end) {
    // If input and output have as many slices, all stacks are done in one long run, and the results
    // at their edges are replaced below.
    const int64_t joined = given == slices ? stacks : 1;
    const auto run = static_cast<size_t>(((joined - 1) * slices + end - begin) * count);
    const auto weigh = VectorLoops<T>::Best().weigh;
    for (int64_t stack = 0; stack < stacks; stack += joined) {
      weigh(&from[stack * given * count], count, std::span(inner.weights).first(inner.count),
            {&out[(stack * slices + begin) * count], run});
    }
  }
  for (int64_t k = 0; k < slices; ++k) {
    if (k >= begin && k < end) continue;
    const Stencil<T> stencil = edge(k);
    for (int64_t stack = 0; stack < stacks; ++stack) {
      const T* in = &from[(stack * given + k + stencil.first) * count];
      T* sums = &out[(stack * slices + k) * count];
      for (int64_t at = 0; at < count; ++at) {
        T sum = stencil.weights[0] * in[at];
        for (int tap = 1; tap < stencil.count; ++tap) {
          sum += stencil.weights[tap] * in[tap * count + at];
        }
        sums[at] = sum;
      }
    }
  }
  return out;
}

// The `odds` slices that follow each even one. A last one with none beyond it is extrapolated, so
// a linear field is met exactly wherever there are two even slices.
template <class T>
Samples<T> InterpolateOdd(const Samples<T>& even, int axis, int64_t odds, bool is_cubic) {
  const int64_t evens = even.size()[axis];
  const Stencil<T> linear{0, 2, {0.5, 0.5}};
  const Stencil<T> cubic{-1, 4, {-0.0625, 0.5625, 0.5625, -0.0625}};
  return ApplyStencil(even, axis, odds, is_cubic ? cubic : linear, [&](int64_t k) -> Stencil<T> {
    if (evens == 1) return {};
    if (k == evens - 1) return {-1, 2, {-0.5, 1.5}};
    if (evens == 2) return linear;
    if (k == 0) return {0, 3, {0.375, 0.75, -0.125}};
    return {-1, 3, {-0.125, 0.75, 0.375}};
  });
}

}  // namespace sluice
