// The part of the lattice kernel that blends the corners of cells. It works within one particle at
// a time, because its corners are a few plain loads, and gathers are slow.
#if defined(SLUICE_KERNEL_BLEND_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_BLEND_INL_H
#undef SLUICE_KERNEL_BLEND_INL_H
#else
#define SLUICE_KERNEL_BLEND_INL_H
#endif

#include "Core/Tracing/KernelVectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

// The lowest corner of each lane's cell, at each step.
using LaneCorners = std::array<std::array<const std::byte*, kLanes>, 2>;

struct CellsToBlend {
  const FrameLayout& layout;
  const LaneCorners& corners;
  const LaneVectors& weights;
  const LaneValues& time_weights;
  bool is_blended;
};

// The components of one vector.
using Within = hn::CappedTag<double, 4>;

template <class V>
HWY_INLINE V Lerp(V a, V b, V weight) {
  return hn::MulAdd(b - a, weight, a);
}

template <class T, bool kPeak, class D>
HWY_INLINE hn::Vec<D> Corner(D d, const std::byte* at, hn::Vec<D>& peak) {
  const auto stored = hn::LoadU(hn::Rebind<T, D>(), reinterpret_cast<const T*>(at));
  hn::Vec<D> value;
  if constexpr (std::is_same_v<T, float>) {
    value = hn::PromoteTo(d, stored);
  } else {
    value = stored;
  }
  if constexpr (kPeak) peak = hn::Max(peak, hn::Abs(value));
  return value;
}

template <class T, bool kPeak, class D>
HWY_INLINE hn::Vec<D> Face(D d, const std::byte* at, const Index3& strides, hn::Vec<D> y,
                           hn::Vec<D> z, hn::Vec<D>& peak) {
  const std::byte* above = at + strides[2];
  return Lerp(
      Lerp(Corner<T, kPeak>(d, at, peak), Corner<T, kPeak>(d, at + strides[1], peak), y),
      Lerp(Corner<T, kPeak>(d, above, peak), Corner<T, kPeak>(d, above + strides[1], peak), y), z);
}

template <class T, bool kBlended, bool kPeak>
HWY_NOINLINE void Blend(const CellsToBlend& cells, LaneMask lanes, Sample* velocity, Sample* peak) {
  const Within d;
  const Index3 strides = cells.layout.corner_strides;
  const auto [layout, corners, weights, time_weights, is_blended] = cells;
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    const auto x = hn::Set(d, weights[0][lane]);
    const auto y = hn::Set(d, weights[1][lane]);
    const auto z = hn::Set(d, weights[2][lane]);
    for (size_t component = 0; component < 3; component += hn::Lanes(d)) {
      auto top = hn::Zero(d);
      const std::byte* at = corners[0][lane] + component * sizeof(T);
      auto value = Lerp(Face<T, kPeak>(d, at, strides, y, z, top),
                        Face<T, kPeak>(d, at + strides[0], strides, y, z, top), x);
      if constexpr (kBlended) {
        at = corners[1][lane] + component * sizeof(T);
        const auto later = Lerp(Face<T, kPeak>(d, at, strides, y, z, top),
                                Face<T, kPeak>(d, at + strides[0], strides, y, z, top), x);
        value = Lerp(value, later, hn::Set(d, time_weights[lane]));
      }
      hn::Store(value, d, velocity[lane].data() + component);
      if constexpr (kPeak) hn::Store(top, d, peak[lane].data() + component);
    }
  }
}

template <class T>
HWY_INLINE void InterpolateAs(const CellsToBlend& cells, LaneMask lanes, Sample* velocity,
                              Sample* peak) {
  if (cells.is_blended) {
    peak != nullptr ? Blend<T, true, true>(cells, lanes, velocity, peak)
                    : Blend<T, true, false>(cells, lanes, velocity, peak);
  } else {
    peak != nullptr ? Blend<T, false, true>(cells, lanes, velocity, peak)
                    : Blend<T, false, false>(cells, lanes, velocity, peak);
  }
}

// Fills `velocity`, and `peak` if it is not null, for those lanes.
HWY_INLINE void Interpolate(const CellsToBlend& cells, LaneMask lanes, Sample* velocity,
                            Sample* peak) {
  cells.layout.is_float ? InterpolateAs<float>(cells, lanes, velocity, peak)
                        : InterpolateAs<double>(cells, lanes, velocity, peak);
}

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
