// One component of a patch at one resolution, and the steps between resolutions.
#pragma once

#include "Core/Base/Bytes.h"
#include "Core/Base/Memory.h"
#include "Core/Grid/Box.h"

namespace sluice {

// Values over a box at the origin, x fastest. They start unset.
template <class T>
class Samples {
 public:
  Samples() = default;
  explicit Samples(const Index3& size) : size_(size), values_(TakeScratch(count() * sizeof(T))) {}

  [[nodiscard]] const Index3& size() const { return size_; }
  [[nodiscard]] Box box() const { return {{}, size_}; }
  [[nodiscard]] int64_t count() const { return size_[0] * size_[1] * size_[2]; }
  [[nodiscard]] T* data() { return static_cast<T*>(values_.get()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(values_.get()); }
  [[nodiscard]] std::span<T> values() { return {data(), static_cast<size_t>(count())}; }
  [[nodiscard]] std::span<const T> values() const { return {data(), static_cast<size_t>(count())}; }
  T& operator[](int64_t at) { return data()[at]; }
  const T& operator[](int64_t at) const { return data()[at]; }

  // Along an axis, the values are Stacks() times size()[axis] slices of SliceCount() values.
  [[nodiscard]] int64_t SliceCount(int axis) const {
    return axis == 0 ? 1 : axis == 1 ? size_[0] : size_[0] * size_[1];
  }
  [[nodiscard]] int64_t Stacks(int axis) const {
    return axis == 2 ? 1 : axis == 1 ? size_[2] : size_[1] * size_[2];
  }

  [[nodiscard]] Samples Copy() const {
    Samples copy(size_);
    std::ranges::copy(values(), copy.data());
    return copy;
  }

 private:
  Index3 size_{};
  Scratch values_;
};

inline Index3 WithAxis(Index3 size, int axis, int64_t count) {
  size[axis] = count;
  return size;
}

// Calls copy(offset among all, offset in the half, count) for the even slices, or for the odd.
template <class T, class Copy>
void ForEachOtherSlice(const Samples<T>& all, int axis, int parity, const Copy& copy) {
  const int64_t slices = all.size()[axis];
  const int64_t half = (slices + 1 - parity) / 2;
  const int64_t count = all.SliceCount(axis);
  for (int64_t stack = 0; stack < all.Stacks(axis); ++stack) {
    const int64_t first = stack * slices + parity;
    if (count == 1) {
      for (int64_t at = 0; at < half; ++at) copy(first + 2 * at, stack * half + at, 1);
      continue;
    }
    for (int64_t at = 0; at < half; ++at) {
      copy((first + 2 * at) * count, (stack * half + at) * count, count);
    }
  }
}

template <class T>
Samples<T> EveryOther(const Samples<T>& all, int axis, int parity) {
  Samples<T> half(WithAxis(all.size(), axis, (all.size()[axis] + 1 - parity) / 2));
  ForEachOtherSlice(all, axis, parity,
                    [from = all.data(), to = half.data()](int64_t in, int64_t out, int64_t count) {
                      for (int64_t at = 0; at < count; ++at) to[out + at] = from[in + at];
                    });
  return half;
}

template <class T>
Samples<T> Interleave(const Samples<T>& even, const Samples<T>& odd, int axis) {
  Samples<T> all(WithAxis(even.size(), axis, even.size()[axis] + odd.size()[axis]));
  for (const int parity : {0, 1}) {
    const T* from = (parity == 0 ? even : odd).data();
    ForEachOtherSlice(all, axis, parity,
                      [from, to = all.data()](int64_t out, int64_t in, int64_t count) {
                        for (int64_t at = 0; at < count; ++at) to[out + at] = from[in + at];
                      });
  }
  return all;
}

// A pass puts the odd slices along one axis between the even ones.
struct Pass {
  size_t level = 0;
  int axis = 0;
  Index3 odd_size{};
};

// The passes that lead from one sample to all of `size`. Level l has the samples at multiples of
// strides[l], and takes its axes in `order`.
inline std::vector<Pass> PassesTo(Index3 size, std::span<const Index3> strides,
                                  const std::array<uint8_t, 3>& order) {
  std::vector<Pass> passes;
  for (size_t level = strides.size() - 1; size != Index3{1, 1, 1}; level -= level > 0 ? 1 : 0) {
    for (const int axis : {order[2], order[1], order[0]}) {
      if (size[axis] == 1 || (level > 0 && strides[level - 1][axis] == strides[level][axis])) {
        continue;
      }
      passes.push_back({level, axis, WithAxis(size, axis, size[axis] / 2)});
      size[axis] -= size[axis] / 2;
    }
  }
  std::ranges::reverse(passes);
  return passes;
}

// What each pass adds. The first sample is all[0].
template <class T>
std::vector<Samples<T>> SplitIntoPasses(const Samples<T>& all, std::span<const Pass> passes) {
  std::vector<Samples<T>> odds(passes.size());
  Samples<T> rest;
  const Samples<T>* from = &all;
  for (size_t at = passes.size(); at-- > 0; from = &rest) {
    odds[at] = EveryOther(*from, passes[at].axis, 1);
    rest = EveryOther(*from, passes[at].axis, 0);
  }
  return odds;
}

inline int64_t SamplesAdded(std::span<const Pass> passes, size_t level) {
  int64_t count = 0;
  for (const Pass& pass : passes) count += pass.level == level ? Box{{}, pass.odd_size}.Count() : 0;
  return count;
}

}  // namespace sluice
