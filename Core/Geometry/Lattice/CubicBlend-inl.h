// The part of the lattice kernel that interpolates with cubics, in space, in time or in both. They
// are Lagrange's, through four samples, and so exact for a field that is a cubic itself.
#if defined(SLUICE_KERNEL_CUBIC_BLEND_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_CUBIC_BLEND_INL_H
#undef SLUICE_KERNEL_CUBIC_BLEND_INL_H
#else
#define SLUICE_KERNEL_CUBIC_BLEND_INL_H
#endif

#include "Core/Geometry/Lattice/CubicWeights-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

class CubicBlend {
 public:
  CubicBlend(const KernelWork& work, const LatticeGeometry& geometry)
      : weights_(work, geometry),
        layout_(geometry.transform().layout(0)),
        cubic_(geometry.transform().cubic()),
        time_steps_(work.setup.is_blended ? 2 + work.setup.pages.outer_count : 1) {}

  // Sets the velocities of those of `lanes` whose samples all have data, and returns them.
  HWY_NOINLINE LaneMask Blend(const LatticeCells& cells, const LaneValues& time_weight,
                              LaneMask lanes, Sample* velocity) {
    weights_.FindInTime(time_weight);
    if (cubic_) {
      weights_.FindInSpace(cells);
      layout_.is_float ? SumBlocks<float>(cells.corners, lanes, velocity)
                       : SumBlocks<double>(cells.corners, lanes, velocity);
    } else {
      layout_.is_float ? SumCorners<float>(cells, lanes, velocity)
                       : SumCorners<double>(cells, lanes, velocity);
    }
    LaneMask missing = 0;
    ForEachLane(lanes,
                [&](int lane) { missing |= LaneMask{std::isnan(velocity[lane][0])} << lane; });
    return lanes & ~missing;
  }

 private:
  template <class T>
  HWY_INLINE void SumBlocks(const LaneCorners& corners, LaneMask lanes, Sample* velocity) const {
    const bool has_four_rows = cubic_->axes[1].Order() == 4;
    if (cubic_->components == 2 && has_four_rows) return SumRows<T, 2, 4>(corners, lanes, velocity);
    if (has_four_rows) return SumRows<T, 3, 4>(corners, lanes, velocity);
    cubic_->components == 2 ? SumRows<T, 2, 0>(corners, lanes, velocity)
                            : SumRows<T, 3, 0>(corners, lanes, velocity);
  }

  template <class T>
  HWY_INLINE auto InPrecision(const CubicWeights::Four& weights) const {
    std::array<std::array<T, kLanes>, 4> rounded;
    for (int node = 0; node < 4; ++node) {
      for (int lane = 0; lane < kLanes; ++lane)
        rounded[node][lane] = static_cast<T>(weights[node][lane]);
    }
    return rounded;
  }

  // How many time steps the lane's sample needs. At either end of the interval the outer ones have
  // no weight, and are skipped.
  [[nodiscard]] HWY_INLINE int TimeStepsOf(int lane) const {
    return std::abs(weights_.in_time[2][lane]) < 1e-14 ? std::min(time_steps_, 2) : time_steps_;
  }

  // Vectors run along x, so a sample needs no gather. Rows are summed in the data's own precision.
  // `kRows` is the number of samples along y, or 0 to take that from the layout.
  template <class T, int kComponents, int kRows>
  HWY_NOINLINE void SumRows(const LaneCorners& corners, LaneMask lanes, Sample* velocity) const {
    const hn::CappedTag<T, kComponents == 2 ? 8 : 4> d;
    const auto [x, y, z] = cubic_->axes;
    const int rows = kRows > 0 ? kRows : y.Order();
    const int planes = kComponents == 2 ? 1 : z.Order();
    const auto in_time = InPrecision<T>(weights_.in_time);
    const auto in_y = InPrecision<T>(weights_.in_space[1]);
    const auto in_z = InPrecision<T>(weights_.in_space[kComponents - 1]);
    alignas(64) std::array<std::array<T, 16>, kLanes> sums;
    for (LaneMask rest = lanes; rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      const int64_t offset =
          cubic_->start + static_cast<int64_t>(weights_.offset[lane]) * int64_t{sizeof(T)};
      const int time_steps = TimeStepsOf(lane);
      for (size_t first = 0; first < size_t{4} * kComponents; first += hn::Lanes(d)) {
        auto total = hn::Zero(d);
        for (int step = 0; step < time_steps; ++step) {
          const T* row = reinterpret_cast<const T*>(corners.frames[step][lane] + offset) + first;
          for (int k = 0; k < planes; ++k, row += z.stride) {
            auto sum = hn::Set(d, in_y[0][lane]) * hn::LoadU(d, row);
            for (int j = 1; j < rows; ++j)
              sum = hn::MulAdd(hn::Set(d, in_y[j][lane]), hn::LoadU(d, row + j * y.stride), sum);
            const T share = in_time[step][lane] * (kComponents == 3 ? in_z[k][lane] : 1);
            total = hn::MulAdd(hn::Set(d, share), sum, total);
          }
        }
        hn::Store(total, d, &sums[lane][first]);
      }
      sums[lane][4 * kComponents] = sums[lane][4 * kComponents + 1] = 0;
    }
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      SumAlongX<kComponents>(sums[lane].data(), lane, velocity[lane]);
    }
  }

  template <int kComponents, class T>
  HWY_INLINE void SumAlongX(const T* values, int lane, Sample& velocity) const {
    const Within d;
    for (size_t first = 0; first < 3; first += hn::Lanes(d)) {
      Vector sum = hn::Zero(d);
      for (size_t node = 0; node < 4; ++node) {
        sum = hn::MulAdd(hn::Set(d, weights_.in_space[0][node][lane]),
                         LoadFour(values + node * kComponents + first), sum);
      }
      hn::Store(sum, d, &velocity[first]);
    }
    if constexpr (kComponents == 2) velocity[2] = 0;
  }

  // For a field that is cubic in time alone.
  template <class T>
  HWY_NOINLINE void SumCorners(const LatticeCells& cells, LaneMask lanes, Sample* velocity) const {
    const Within d;
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const Vec3 place = At(cells.weight, lane);
      for (size_t first = 0; first < 3; first += hn::Lanes(d)) {
        Vector sum = hn::Zero(d);
        for (int step = 0; step < TimeStepsOf(lane); ++step) {
          const Vector value =
              Linear<T, 2>(cells.corners.At(step, lane) + first * sizeof(T), place);
          sum = hn::MulAdd(hn::Set(d, weights_.in_time[step][lane]), value, sum);
        }
        hn::Store(sum, d, &velocity[lane][first]);
      }
      for (int step = 0; layout_.hidden_at != 0 && step < time_steps_; ++step) {
        const int64_t sample = cells.corners.offsets[lane] / layout_.TupleBytes();
        if (layout_.IsHidden(cells.corners.frames[step][lane], sample)) velocity[lane][0] = kNaN;
      }
    }
  }

  template <class T, int kAxis>
  HWY_INLINE Vector Linear(const std::byte* corner, const Vec3& place) const {
    if constexpr (kAxis < 0) {
      return LoadFour(reinterpret_cast<const T*>(corner));
    } else {
      const Vector lower = Linear<T, kAxis - 1>(corner, place);
      if (layout_.corner_strides[kAxis] == 0) return lower;
      const Vector upper = Linear<T, kAxis - 1>(corner + layout_.corner_strides[kAxis], place);
      return hn::MulAdd(upper - lower, hn::Set(Within(), place[kAxis]), lower);
    }
  }

  CubicWeights weights_;
  const FrameLayout& layout_;
  const std::optional<CubicLayout>& cubic_;
  int time_steps_;
};

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
