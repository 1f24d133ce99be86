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
  const auto near =
      Lerp(Corner<T, kPeak>(d, at, peak), Corner<T, kPeak>(d, at + strides[1], peak), y);
  if (strides[2] == 0) return near;
  at += strides[2];
  return Lerp(
      near, Lerp(Corner<T, kPeak>(d, at, peak), Corner<T, kPeak>(d, at + strides[1], peak), y), z);
}

// Blends one cell, from the component at `at` on.
template <class T, bool kPeak>
struct ByCorners {
  static HWY_INLINE hn::Vec<Within> Cell(const std::byte* at, const Index3& strides,
                                         const Vec3& weights, hn::Vec<Within>& peak) {
    const Within d;
    const auto y = hn::Set(d, weights[1]);
    const auto z = hn::Set(d, weights[2]);
    return Lerp(Face<T, kPeak>(d, at, strides, y, z, peak),
                Face<T, kPeak>(d, at + strides[0], strides, y, z, peak), hn::Set(d, weights[0]));
  }
};

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
// The same arithmetic in half the instructions: one load has both ends of an edge along x.
template <class T, bool kPeak>
struct ByEdges {
  static HWY_INLINE hn::Vec<Within> Cell(const std::byte* at, const Index3& strides,
                                         const Vec3& weights, hn::Vec<Within>& peak) {
    const Within d;
    alignas(64) static constexpr std::array<int64_t, 8> kFarEnd{3, 4, 5, 6, 3, 4, 5, 6};
    const auto far_end = hn::SetTableIndices(Across(), kFarEnd.data());
    Values top = All(0);
    const Values edge =
        Face<T, kPeak>(Across(), at, strides, All(weights[1]), All(weights[2]), top);
    if constexpr (kPeak)
      peak = hn::Max(peak, hn::LowerHalf(d, hn::Max(top, hn::TableLookupLanes(top, far_end))));
    return Lerp(hn::LowerHalf(d, edge), hn::LowerHalf(d, hn::TableLookupLanes(edge, far_end)),
                hn::Set(d, weights[0]));
  }
};
#else
template <class T, bool kPeak>
using ByEdges = ByCorners<T, kPeak>;
#endif

template <class Method, class T, bool kBlended, bool kPeak>
HWY_NOINLINE void Blend(const CellsToBlend& cells, LaneMask lanes, Sample* velocity, Sample* peak) {
  const Within d;
  const Index3 strides = cells.layout.corner_strides;
  const auto [layout, corners, weights, time_weights, is_blended] = cells;
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    const Vec3 place = At(weights, lane);
    for (size_t component = 0; component < 3; component += hn::Lanes(d)) {
      auto top = hn::Zero(d);
      auto value = Method::Cell(corners[0][lane] + component * sizeof(T), strides, place, top);
      if constexpr (kBlended) {
        const auto later =
            Method::Cell(corners[1][lane] + component * sizeof(T), strides, place, top);
        value = Lerp(value, later, hn::Set(d, time_weights[lane]));
      }
      hn::Store(value, d, velocity[lane].data() + component);
      if constexpr (kPeak) hn::Store(top, d, peak[lane].data() + component);
    }
  }
}

template <class T, bool kPeak>
HWY_INLINE void InterpolateAs(const CellsToBlend& cells, LaneMask lanes, Sample* velocity,
                              Sample* peak) {
  using Edges = ByEdges<T, kPeak>;
  using Corners = ByCorners<T, kPeak>;
  const bool has_edges = cells.layout.corner_strides[0] != 0;
  const auto blend =
      cells.is_blended
          ? (has_edges ? Blend<Edges, T, true, kPeak> : Blend<Corners, T, true, kPeak>)
          : (has_edges ? Blend<Edges, T, false, kPeak> : Blend<Corners, T, false, kPeak>);
  blend(cells, lanes, velocity, peak);
}

// Fills `velocity`, and `peak` if it is not null, for those lanes.
HWY_INLINE void Interpolate(const CellsToBlend& cells, LaneMask lanes, Sample* velocity,
                            Sample* peak) {
  if (cells.layout.is_float) {
    peak != nullptr ? InterpolateAs<float, true>(cells, lanes, velocity, peak)
                    : InterpolateAs<float, false>(cells, lanes, velocity, peak);
  } else {
    peak != nullptr ? InterpolateAs<double, true>(cells, lanes, velocity, peak)
                    : InterpolateAs<double, false>(cells, lanes, velocity, peak);
  }
}

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
