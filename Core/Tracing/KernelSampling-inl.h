// The part of the kernel that turns a batch of positions into velocities. Highway compiles this
// file once for each instruction set, so its guard toggles.
#if defined(SLUICE_KERNEL_SAMPLING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_SAMPLING_INL_H
#undef SLUICE_KERNEL_SAMPLING_INL_H
#else
#define SLUICE_KERNEL_SAMPLING_INL_H
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "Core/Tracing/Kernel.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// One value of each of several particles. At most eight, so that a mask is one byte.
using Across = hn::CappedTag<double, 8>;
using Values = hn::Vec<Across>;
// The components of one particle's vector.
using Within = hn::CappedTag<double, 4>;
using Components = hn::Vec<Within>;

HWY_INLINE size_t Width() { return hn::Lanes(Across()); }
HWY_INLINE Values All(double value) { return hn::Set(Across(), value); }
HWY_INLINE Values Get(const LaneValues& values, size_t at) {
  return hn::Load(Across(), values.data() + at);
}
HWY_INLINE void Put(Values from, LaneValues& values, size_t at) {
  hn::Store(from, Across(), values.data() + at);
}

// NaN becomes `low`.
HWY_INLINE Values Bound(Values x, Values low, Values high) {
  return hn::Min(hn::IfThenElse(x > low, x, low), high);
}

// Samples the field at one stage's positions. Finding cells runs across particles. Blending a
// cell's corners runs within one, because its corners are a few plain loads, and gathers are slow.
class FieldSampler {
 public:
  alignas(64) LaneVectors position;
  alignas(64) LaneValues time_weight;
  alignas(64) LaneVectors cells_per_length;

  FieldSampler(const KernelSetup& setup, PageWindow& window, LaneMask occupied, size_t end)
      : setup_(setup), window_(window), occupied_(occupied), end_(end) {
    for (int axis = 0; axis < 3; ++axis) {
      const Values even = All(std::abs(setup.lattice->axis(axis).cells_per_length));
      for (size_t at = 0; at < end_; at += Width()) {
        Put(even, cells_per_length[axis], at);
        Put(All(0), cell_[axis], at);
        Put(All(0), weight_[axis], at);
      }
    }
  }

  // Fills `velocity`, and `peak` if not null, for the `wanted` lanes whose pages are in memory.
  // Returns the others, with their tags in `missed_tags`.
  LaneMask Evaluate(LaneMask wanted, Sample* velocity, Sample* peak, uint64_t* missed_tags) {
    for (int axis = 0; axis < 3; ++axis) {
      setup_.lattice->axis(axis).knots.empty() ? LocateEven(axis) : LocateUneven(axis);
    }
    Address();
    const LaneMask missed =
        setup_.is_blended ? Resolve<2>(wanted, missed_tags) : Resolve<1>(wanted, missed_tags);
    if (setup_.is_float) {
      InterpolateAs<float>(wanted & ~missed, velocity, peak);
    } else {
      InterpolateAs<double>(wanted & ~missed, velocity, peak);
    }
    return missed;
  }

  // Starts fetching the cells at `position` from main memory, for the lanes whose pages are at
  // hand. It leaves uneven grids alone, where finding a cell costs more than this saves.
  void Prefetch(LaneMask lanes) {
    for (int axis = 0; axis < 3; ++axis) {
      if (!setup_.lattice->axis(axis).knots.empty()) return;
    }
    for (int axis = 0; axis < 3; ++axis) LocateEven(axis);
    Address();
    const PageWindow::Slot* const slots = window_.slots();
    const uint64_t slot_mask = window_.slot_mask();
    const auto [dx, dy, dz] = setup_.corner_strides;
    const int64_t row_end = dx + setup_.cell_strides[0];
    const int steps = setup_.is_blended ? 2 : 1;
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const PageWindow::Slot& slot = slots[tags_[lane] & slot_mask];
      if (slot.tag != tags_[lane]) continue;
      for (int step = 0; step < steps; ++step) {
        for (const int64_t row : {int64_t{0}, dy, dz, dy + dz}) {
          hwy::Prefetch(slot.frames[step] + offsets_[lane] + row);
          hwy::Prefetch(slot.frames[step] + offsets_[lane] + row + row_end);
        }
      }
    }
  }

 private:
  HWY_INLINE void LocateEven(int index) {
    const Axis& axis = setup_.lattice->axis(index);
    const Values start = All(axis.start);
    const Values scale = All(axis.cells_per_length);
    const Values last = All(static_cast<double>(axis.cells - 1));
    for (size_t at = 0; at < end_; at += Width()) {
      const Values place =
          Bound((Get(position[index], at) - start) * scale, All(-1), last + All(2));
      const Values cell = hn::Min(hn::Max(hn::Floor(place), All(0)), last);
      Put(cell, cell_[index], at);
      Put(place - cell, weight_[index], at);
    }
  }

  void LocateUneven(int index) {
    const Axis& axis = setup_.lattice->axis(index);
    for (LaneMask rest = occupied_; rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      const AxisPlace place =
          axis.Locate(position[index][lane], static_cast<int64_t>(cell_[index][lane]));
      cell_[index][lane] = static_cast<double>(place.cell);
      weight_[index][lane] = place.weight;
      cells_per_length[index][lane] = place.cells_per_length;
    }
  }

  // Splits each cell into its blocklet's tag and its offset in the frame. All values are whole
  // numbers below 2^52, so doubles are exact, and adding 2^52 leaves the integer in the low bits.
  HWY_INLINE void Address() {
    const hn::RebindToUnsigned<Across> integers;
    const Values magic = All(0x1p52);
    Vec3 size{};
    Vec3 inverse{};
    Vec3 tag_stride{};
    Vec3 stride{};
    for (int axis = 0; axis < 3; ++axis) {
      size[axis] = static_cast<double>(setup_.blocklet_cells[axis]);
      inverse[axis] = inverse_size_[axis];
      tag_stride[axis] = static_cast<double>(window_.tag_strides()[axis]);
      stride[axis] = static_cast<double>(setup_.cell_strides[axis]);
    }
    for (size_t at = 0; at < end_; at += Width()) {
      Values tag = magic;
      Values offset = magic;
      for (int axis = 0; axis < 3; ++axis) {
        const Values cell = Get(cell_[axis], at);
        const Values blocklet = hn::Floor((cell + All(0.5)) * All(inverse[axis]));
        tag = hn::MulAdd(blocklet, All(tag_stride[axis]), tag);
        offset =
            hn::MulAdd(hn::NegMulAdd(blocklet, All(size[axis]), cell), All(stride[axis]), offset);
      }
      hn::Store(hn::BitCast(integers, hn::Xor(tag, magic)), integers, tags_.data() + at);
      hn::Store(hn::BitCast(integers, hn::Xor(offset, magic)), integers, offsets_.data() + at);
    }
  }

  template <int kSteps>
  HWY_INLINE LaneMask Resolve(LaneMask wanted, uint64_t* missed_tags) {
    const PageWindow::Slot* const slots = window_.slots();
    const uint64_t slot_mask = window_.slot_mask();
    LaneMask missed = 0;
    for (; wanted != 0; wanted &= wanted - 1) {
      const int lane = std::countr_zero(wanted);
      const uint64_t tag = tags_[lane];
      const PageWindow::Slot& slot = slots[tag & slot_mask];
      if (HWY_UNLIKELY(slot.tag != tag) && (tag == absent_tag_ || !window_.Fill(tag))) {
        missed |= Bit(lane);
        missed_tags[lane] = absent_tag_ = tag;
        continue;
      }
      for (int step = 0; step < kSteps; ++step) {
        corners_[step][lane] = slot.frames[step] + offsets_[lane];
      }
    }
    return missed;
  }

  template <class T>
  HWY_INLINE void InterpolateAs(LaneMask lanes, Sample* velocity, Sample* peak) const {
    if (setup_.is_blended) {
      peak != nullptr ? Interpolate<T, true, true>(lanes, velocity, peak)
                      : Interpolate<T, true, false>(lanes, velocity, peak);
    } else {
      peak != nullptr ? Interpolate<T, false, true>(lanes, velocity, peak)
                      : Interpolate<T, false, false>(lanes, velocity, peak);
    }
  }

  static HWY_INLINE Components Lerp(Components a, Components b, Components weight) {
    return hn::MulAdd(b - a, weight, a);
  }

  template <class T, bool kPeak>
  static HWY_INLINE Components Corner(const std::byte* at, Components& peak) {
    const auto stored = hn::LoadU(hn::Rebind<T, Within>(), reinterpret_cast<const T*>(at));
    Components value;
    if constexpr (std::is_same_v<T, float>) {
      value = hn::PromoteTo(Within(), stored);
    } else {
      value = stored;
    }
    if constexpr (kPeak) peak = hn::Max(peak, hn::Abs(value));
    return value;
  }

  template <class T, bool kPeak>
  static HWY_INLINE Components Face(const std::byte* at, const Index3& strides, Components y,
                                    Components z, Components& peak) {
    const std::byte* above = at + strides[2];
    return Lerp(Lerp(Corner<T, kPeak>(at, peak), Corner<T, kPeak>(at + strides[1], peak), y),
                Lerp(Corner<T, kPeak>(above, peak), Corner<T, kPeak>(above + strides[1], peak), y),
                z);
  }

  template <class T, bool kBlended, bool kPeak>
  HWY_NOINLINE void Interpolate(LaneMask lanes, Sample* velocity, Sample* peak) const {
    const Within d;
    const Index3 strides = setup_.corner_strides;
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const Components x = hn::Set(d, weight_[0][lane]);
      const Components y = hn::Set(d, weight_[1][lane]);
      const Components z = hn::Set(d, weight_[2][lane]);
      for (size_t component = 0; component < 3; component += hn::Lanes(d)) {
        Components top = hn::Zero(d);
        const std::byte* at = corners_[0][lane] + component * sizeof(T);
        Components value = Lerp(Face<T, kPeak>(at, strides, y, z, top),
                                Face<T, kPeak>(at + strides[0], strides, y, z, top), x);
        if constexpr (kBlended) {
          at = corners_[1][lane] + component * sizeof(T);
          const Components later = Lerp(Face<T, kPeak>(at, strides, y, z, top),
                                        Face<T, kPeak>(at + strides[0], strides, y, z, top), x);
          value = Lerp(value, later, hn::Set(d, time_weight[lane]));
        }
        hn::Store(value, d, velocity[lane].data() + component);
        if constexpr (kPeak) hn::Store(top, d, peak[lane].data() + component);
      }
    }
  }

  alignas(64) LaneVectors cell_;
  alignas(64) LaneVectors weight_;
  alignas(64) std::array<uint64_t, kLanes> tags_;
  alignas(64) std::array<uint64_t, kLanes> offsets_;
  std::array<std::array<const std::byte*, kLanes>, Site::kMaxPages> corners_;
  const KernelSetup& setup_;
  PageWindow& window_;
  LaneMask occupied_;
  size_t end_;  // Past the last occupied lane.
  Vec3 inverse_size_{1 / static_cast<double>(setup_.blocklet_cells[0]),
                     1 / static_cast<double>(setup_.blocklet_cells[1]),
                     1 / static_cast<double>(setup_.blocklet_cells[2])};
  uint64_t absent_tag_ = ~uint64_t{0};  // Spares the pager the same question from a crowd.
};

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
