// The part of the lattice kernel that blends the corners of cells. It works within one particle at
// a time, because its corners are a few plain loads, and gathers are slow.
#if defined(SLUICE_KERNEL_CELL_COPIES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_CELL_COPIES_INL_H
#undef SLUICE_KERNEL_CELL_COPIES_INL_H
#else
#define SLUICE_KERNEL_CELL_COPIES_INL_H
#endif

#include "Core/Geometry/Lattice/LatticeCells-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

// Each lane's copy of its cell. Most stages stay in the cell of the one before, and turning floats
// into doubles costs more than blending them.
class CellCopies {
 public:
  CellCopies(const KernelSetup& setup, const LatticeGeometry& geometry)
      : layout_(geometry.transform().layout(0)),
        thinness_{geometry.thinness()[0], geometry.thinness()[1], geometry.thinness()[2]},
        is_blended_(setup.is_blended),
        is_plane_(layout_.corner_strides[2] == 0),
        keeps_peaks_(setup.step_size == 0) {}

  HWY_INLINE void Copy(const LaneCorners& corners, LaneMask lanes) {
    if (lanes == 0) return;
    if (layout_.is_float) {
      is_plane_ ? CopyFaces<float, 1>(corners, lanes) : CopyFaces<float, 2>(corners, lanes);
    } else {
      is_plane_ ? CopyFaces<double, 1>(corners, lanes) : CopyFaces<double, 2>(corners, lanes);
    }
  }

  // Makes all of the cell missing data.
  void Erase(int lane) { cells_[0][lane].start[0].fill(kNaN); }

  HWY_INLINE void Blend(const LaneVectors& weights, const LaneValues& time_weights, LaneMask lanes,
                        Sample* velocity) const {
    if (is_plane_) {
      is_blended_ ? BlendAs<1, true>(weights, time_weights, lanes, velocity)
                  : BlendAs<1, false>(weights, time_weights, lanes, velocity);
    } else {
      is_blended_ ? BlendAs<2, true>(weights, time_weights, lanes, velocity)
                  : BlendAs<2, false>(weights, time_weights, lanes, velocity);
    }
  }

  // The largest size of each component at the corners, if steps are automatic.
  [[nodiscard]] const Sample& peak(int lane) const { return peaks_[lane]; }
  // The largest difference between its corners, with each component times its thinness.
  [[nodiscard]] double spread(int lane) const { return spreads_[lane]; }

 private:
  // A vector at the lower x, and one at the upper.
  using Edge = std::array<double, 8>;
  // At the lower and the upper z: the edge at the lower y, and how the other differs from it.
  struct alignas(64) Cell {
    std::array<Edge, 2> start;
    std::array<Edge, 2> change;
  };

  template <class V>
  static HWY_INLINE V Lerp(V a, V b, V weight) {
    return hn::MulAdd(b - a, weight, a);
  }

  template <class T>
  static HWY_INLINE Vector Corner(const std::byte* at) {
    return LoadFour(reinterpret_cast<const T*>(at));
  }

  template <class T, int kFaces>
  HWY_INLINE void CopyFaces(const LaneCorners& corners, LaneMask lanes) {
    keeps_peaks_ ? CopyAs<T, kFaces, true>(corners, lanes)
                 : CopyAs<T, kFaces, false>(corners, lanes);
  }

  template <class T, int kFaces, bool kPeak>
  HWY_NOINLINE void CopyAs(const LaneCorners& corners, LaneMask lanes) {
    const Within d;
    const auto [dx, dy, dz] = layout_.corner_strides;
    const int steps = is_blended_ ? 2 : 1;
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      alignas(32) Sample spread;
      for (size_t first = 0; first < 3; first += hn::Lanes(d)) {
        Vector peak = hn::Zero(d);
        Vector range = hn::Zero(d);
        for (int step = 0; step < steps; ++step) {
          Vector top = hn::Set(d, -kInfinity);
          Vector bottom = hn::Set(d, kInfinity);
          const std::byte* const lowest = corners.At(step, lane) + first * sizeof(T);
          Cell& cell = cells_[step][lane];
          for (int z = 0; z < kFaces; ++z) {
            for (int x = 0; x < 2; ++x) {
              const Vector near = Corner<T>(lowest + x * dx + z * dz);
              const Vector far = Corner<T>(lowest + x * dx + z * dz + dy);
              hn::Store(near, d, &cell.start[z][4 * x + first]);
              hn::Store(far - near, d, &cell.change[z][4 * x + first]);
              if constexpr (kPeak) top = hn::Max(top, hn::Max(near, far));
              if constexpr (kPeak) bottom = hn::Min(bottom, hn::Min(near, far));
            }
          }
          peak = hn::Max(peak, hn::Max(top, hn::Neg(bottom)));
          range = hn::Max(range, top - bottom);
        }
        if constexpr (kPeak) hn::Store(peak, d, &peaks_[lane][first]);
        if constexpr (kPeak) hn::Store(range * hn::LoadU(d, &thinness_[first]), d, &spread[first]);
      }
      if constexpr (kPeak) spreads_[lane] = std::max(std::max(spread[0], spread[1]), spread[2]);
    }
  }

  template <int kFaces, class D>
  static HWY_INLINE hn::Vec<D> AlongYAndZ(D d, const Cell& cell, size_t first, const Vec3& place) {
    const auto along_y = [&](int z) HWY_ATTR {
      return hn::MulAdd(hn::Load(d, &cell.change[z][first]), hn::Set(d, place[1]),
                        hn::Load(d, &cell.start[z][first]));
    };
    return kFaces == 1 ? along_y(0) : Lerp(along_y(0), along_y(1), hn::Set(d, place[2]));
  }

  template <int kFaces>
  static HWY_INLINE Vector ValueIn(const Cell& cell, size_t first, const Vec3& place) {
    const Within d;
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    const Values edge = AlongYAndZ<kFaces>(Across(), cell, first, place);
    return Lerp(hn::LowerHalf(d, edge), hn::UpperHalf(d, edge), hn::Set(d, place[0]));
#else
    return Lerp(AlongYAndZ<kFaces>(d, cell, first, place),
                AlongYAndZ<kFaces>(d, cell, 4 + first, place), hn::Set(d, place[0]));
#endif
  }

  template <int kFaces, bool kBlended>
  HWY_NOINLINE void BlendAs(const LaneVectors& weights, const LaneValues& time_weights,
                            LaneMask lanes, Sample* velocity) const {
    const Within d;
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const Vec3 place = At(weights, lane);
      for (size_t first = 0; first < 3; first += hn::Lanes(d)) {
        Vector value = ValueIn<kFaces>(cells_[0][lane], first, place);
        if constexpr (kBlended) {
          value = Lerp(value, ValueIn<kFaces>(cells_[1][lane], first, place),
                       hn::Set(d, time_weights[lane]));
        }
        hn::Store(value, d, &velocity[lane][first]);
      }
    }
  }

  std::array<std::array<Cell, kLanes>, 2> cells_;  // At each time step.
  std::array<Sample, kLanes> peaks_;
  LaneValues spreads_;
  const FrameLayout& layout_;
  Sample thinness_;
  bool is_blended_;
  bool is_plane_;  // Nothing changes along z, so the lower face is all of a cell.
  bool keeps_peaks_;
};

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
