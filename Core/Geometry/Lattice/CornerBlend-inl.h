// The part of the lattice kernel that blends cells' corners where they lie in their frames. That
// suits long steps, whose stages seldom share a cell. It gives the same bits as CellCopies.
#if defined(SLUICE_KERNEL_CORNER_BLEND_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_CORNER_BLEND_INL_H
#undef SLUICE_KERNEL_CORNER_BLEND_INL_H
#else
#define SLUICE_KERNEL_CORNER_BLEND_INL_H
#endif

#include "Core/Geometry/Lattice/LatticeCells-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

class CornerBlend {
 public:
  CornerBlend(const KernelWork& work, const LatticeGeometry& geometry, const LatticeCells& cells,
              const LaneValues& time_weights)
      : layout_(geometry.transform().layout(0)),
        thinness_{geometry.thinness()[0], geometry.thinness()[1], geometry.thinness()[2]},
        cells_(cells),
        time_weights_(time_weights),
        peaks_(work.lanes.peak),
        is_blended_(work.setup.is_blended) {}

  // Sets each sample's fourth value to its cell's *spread*: the largest difference between its
  // corners in any component, times that axis's thinness. With `kBlends` it also sets the velocity,
  // and with `kPeaks`, Lanes::peak.
  template <bool kBlends, bool kPeaks>
  HWY_INLINE void Read(LaneMask lanes, Sample* samples) const {
    layout_.is_float ? ReadOf<float, kBlends, kPeaks>(lanes, samples)
                     : ReadOf<double, kBlends, kPeaks>(lanes, samples);
  }

 private:
  // The interpolated, greatest and least values of some components over a set of corners.
  struct Summary {
    Vector value;
    Vector top;
    Vector bottom;
  };

  template <class T, bool kBlends, bool kPeaks>
  HWY_INLINE void ReadOf(LaneMask lanes, Sample* samples) const {
    if (layout_.corner_strides[2] == 0) {
      is_blended_ ? ReadAs<T, 2, true, kBlends, kPeaks>(lanes, samples)
                  : ReadAs<T, 2, false, kBlends, kPeaks>(lanes, samples);
    } else {
      is_blended_ ? ReadAs<T, 3, true, kBlends, kPeaks>(lanes, samples)
                  : ReadAs<T, 3, false, kBlends, kPeaks>(lanes, samples);
    }
  }

  static HWY_INLINE Summary Between(const Summary& lower, const Summary& upper, double weight) {
    return {hn::MulAdd(upper.value - lower.value, hn::Set(Within(), weight), lower.value),
            hn::Max(lower.top, upper.top), hn::Min(lower.bottom, upper.bottom)};
  }

  template <class T, int kAxes>
  static HWY_INLINE Summary Summarize(const std::byte* lowest, const Index3& strides,
                                      const Vec3& place) {
    const auto corner = [](const std::byte* at) HWY_ATTR {
      const Vector value = LoadFour(reinterpret_cast<const T*>(at));
      return Summary{value, value, value};
    };
    const auto edge = [&](const std::byte* at) HWY_ATTR {
      return Between(corner(at), corner(at + strides[1]), place[1]);
    };
    const auto face = [&](const std::byte* at) HWY_ATTR {
      return kAxes == 2 ? edge(at) : Between(edge(at), edge(at + strides[2]), place[2]);
    };
    return Between(face(lowest), face(lowest + strides[0]), place[0]);
  }

  template <class T, int kAxes, bool kInTime, bool kBlends, bool kPeaks>
  HWY_NOINLINE HWY_FLATTEN void ReadAs(LaneMask lanes, Sample* samples) const {
    const Within d;
    const Index3 strides = layout_.corner_strides;
    const Sample thinness = thinness_;
    const LatticeCells& cells = cells_;
    const LaneValues& time_weights = time_weights_;
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const Vec3 place = At(cells.weight, lane);
      alignas(32) Sample spread;
      for (size_t first = 0; first < 3; first += hn::Lanes(d)) {
        const auto at_step = [&](int step) HWY_ATTR {
          return Summarize<T, kAxes>(cells.corners.At(step, lane) + first * sizeof(T), strides,
                                     place);
        };
        Summary all = at_step(0);
        Vector range = all.top - all.bottom;
        if constexpr (kInTime) {
          const Summary later = at_step(1);
          range = hn::Max(range, later.top - later.bottom);
          all = Between(all, later, time_weights[lane]);
        }
        if constexpr (kBlends) hn::Store(all.value, d, &samples[lane][first]);
        if constexpr (kPeaks)
          hn::Store(hn::Max(all.top, hn::Neg(all.bottom)), d, &peaks_[lane][first]);
        hn::Store(range * hn::LoadU(d, &thinness[first]), d, &spread[first]);
      }
      // As scalars, these would be compared by a branch that cannot be foreseen.
      const hn::CappedTag<double, 1> one;
      const auto of = [&](int axis) HWY_ATTR { return hn::Set(one, spread[axis]); };
      samples[lane][3] = hn::GetLane(hn::Max(hn::Max(of(0), of(1)), of(2)));
    }
  }

  const FrameLayout& layout_;
  Sample thinness_;
  const LatticeCells& cells_;
  const LaneValues& time_weights_;
  std::array<Sample, kLanes>& peaks_;
  bool is_blended_;
};

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
