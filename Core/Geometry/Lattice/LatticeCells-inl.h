// The part of the lattice kernel that finds the cells of a batch of positions, and where they are
// in memory.
#if defined(SLUICE_KERNEL_CELLS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_CELLS_INL_H
#undef SLUICE_KERNEL_CELLS_INL_H
#else
#define SLUICE_KERNEL_CELLS_INL_H
#endif

#include <hwy/cache_control.h>

#include "Core/Geometry/Lattice/LatticeKernel.h"
#include "Core/Kernel/Vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

// The components of one vector, or four values of one row.
using Within = hn::CappedTag<double, 4>;
using Vector = hn::Vec<Within>;

template <class T>
HWY_INLINE Vector LoadFour(const T* values) {
  const auto stored = hn::LoadU(hn::Rebind<T, Within>(), values);
  if constexpr (std::is_same_v<T, float>) {
    return hn::PromoteTo(Within(), stored);
  } else {
    return stored;
  }
}

// The lowest corner of each lane's cell: its blocklet's frame at each time step, and its place
// there.
struct LaneCorners {
  [[nodiscard]] const std::byte* At(int step, int lane) const {
    return frames[step][lane] + offsets[lane];
  }

  std::array<int64_t, kLanes> offsets;
  std::array<std::array<const std::byte*, kLanes>, 4> frames;  // The last two are the outer ones.
};

// For each lane's cell: its blocklet, and its place in the frame.
struct LaneAddresses {
  alignas(64) std::array<uint64_t, kLanes> tags;
  alignas(64) std::array<uint64_t, kLanes> offsets;
};

class LatticeCells {
 public:
  // Of the last positions located.
  alignas(64) LaneVectors cell;
  alignas(64) LaneVectors weight;
  alignas(64) LaneVectors cells_per_length;
  // Of the last ones resolved.
  LaneCorners corners;

  LatticeCells(const KernelWork& work, LatticeState& state)
      : lattice_(state.geometry.lattice()),
        layout_(state.geometry.transform().layout(0)),
        tags_(state.tags),
        window_(state.window),
        occupied_(work.lanes.occupied),
        end_(std::bit_width(occupied_)),
        time_steps_(work.setup.is_blended ? 2 : 1),
        has_outer_steps_(work.setup.pages.outer_count > 0) {
    for (int index = 0; index < 3; ++index) {
      const Axis& axis = lattice_.axis(index);
      const int64_t size = state.geometry.tiling(0).cells()[index];
      axes_[index] = {.start = axis.start,
                      .scale = axis.cells_per_length,
                      .period = axis.sign * axis.period,
                      .last = static_cast<double>(axis.cells - 1),
                      .inverse_size = 1 / static_cast<double>(size),
                      .size = static_cast<double>(size),
                      .tag_stride = static_cast<double>(tags_.strides[index]),
                      .stride = static_cast<double>(layout_.cell_strides[index]),
                      .is_even = axis.knots.empty()};
      is_even_ = is_even_ && axis.knots.empty();
      is_plain_ = is_plain_ && is_even_ && axis.period == 0;
      for (size_t at = 0; at < end_; at += Width()) {
        Put(All(std::abs(axis.cells_per_length)), cells_per_length[index], at);
        Put(All(0), cell[index], at);
        Put(All(0), weight[index], at);
        Put(All(-1), resolved_[index], at);
        Put(All(-1), ahead_[index], at);
      }
    }
  }

  HWY_INLINE void Locate(const LaneVectors& position) {
    if (is_plain_) return is_plane_ ? LocateAs<true, 2>(position) : LocateAs<true, 3>(position);
    is_plane_ ? LocateAs<false, 2>(position) : LocateAs<false, 3>(position);
  }

  // The lanes whose corners are those of another cell.
  [[nodiscard]] LaneMask moved() const { return moved_; }

  // Finds the corners for the `wanted` lanes whose pages are in memory, and returns the others.
  HWY_INLINE LaneMask Resolve(LaneMask wanted, KernelReport& report) {
    LaneMask missed = 0;
    LaneAddresses addresses;
    AddressesOf(cell, wanted &= moved_, addresses);
    for (; wanted != 0; wanted &= wanted - 1) {
      const int lane = std::countr_zero(wanted);
      const uint64_t tag = addresses.tags[lane];
      const PageWindow::Slot& slot = window_.slots()[tag & window_.slot_mask()];
      if (HWY_UNLIKELY(slot.tag != tag) &&
          (tag == absent_tag_ || !window_.Fill(tag, tags_.PageOf(tag)))) {
        missed |= Bit(lane);
        absent_tag_ = tag;
        report.missed_pages[lane] = tags_.PageOf(tag);
        continue;
      }
      Set(resolved_, lane, At(cell, lane));
      corners.offsets[lane] = static_cast<int64_t>(addresses.offsets[lane]);
      corners.frames[0][lane] = slot.frames[0];
      corners.frames[1][lane] = slot.frames[1];
      if (HWY_LIKELY(!has_outer_steps_)) continue;
      corners.frames[2][lane] = window_.OuterFrames(tag)[0];
      corners.frames[3][lane] = window_.OuterFrames(tag)[1];
    }
    return missed;
  }

  // Starts fetching the cells at `position` from main memory, for the lanes whose pages are at
  // hand. It leaves uneven grids alone, where finding a cell costs more than this saves.
  void Prefetch(const LaneVectors& position, LaneMask lanes) {
    if (!is_even_) return;
    lanes &= is_plain_ ? LocateAhead<true>(position) : LocateAhead<false>(position);
    time_steps_ == 2 ? PrefetchCells<2>(lanes) : PrefetchCells<1>(lanes);
  }

  [[nodiscard]] bool is_even() const { return is_even_; }
  // The tags of the blocklets of any points, on a lattice that is even.
  [[nodiscard]] HWY_INLINE auto TagsAt(const Vectors& points) const {
    const auto add = [](const AxisTerms& axis, Values x, Values tag) HWY_ATTR {
      const Values whole = CellAt(axis, PlaceOn<false>(axis, x));
      return hn::MulAdd(BlockletOf(axis, whole), All(axis.tag_stride), tag);
    };
    Values tag = add(axes_[1], points.y, add(axes_[0], points.x, All(kWholeBase)));
    if (!is_plane_) tag = add(axes_[2], points.z, tag);
    return hn::BitCast(hn::RebindToSigned<Across>(), hn::Xor(tag, All(kWholeBase)));
  }

  // Finds the addresses of the cells at any `points`, and overwrites those with the cells' indices.
  HWY_INLINE void FindAddresses(LaneVectors& points, LaneMask lanes,
                                LaneAddresses& addresses) const {
    for (int index = 0; index < 3; ++index) {
      const AxisTerms axis = axes_[index];
      for (size_t at = 0, end = end_; axis.is_even && at < end; at += Width())
        Put(CellAt(axis, PlaceOn<false>(axis, Get(points[index], at))), points[index], at);
      ForEachLane(axis.is_even ? 0 : lanes, [&](int lane) {
        points[index][lane] =
            static_cast<double>(lattice_.axis(index).Locate(points[index][lane]).cell);
      });
    }
    AddressesOf(points, lanes, addresses);
  }

 private:
  struct AxisTerms {
    double start, scale, period, last;
    double inverse_size;  // Of a blocklet.
    double size, tag_stride, stride;
    bool is_even;
  };

  // Adding this to a smaller whole number leaves that number in the low bits of the double.
  static constexpr double kWholeBase = 0x1p52;

  static HWY_INLINE Values BlockletOf(const AxisTerms& axis, Values whole) {
    return hn::Floor((whole + All(0.5)) * All(axis.inverse_size));
  }

  // With short steps few lanes change their cells at one stage, and vectors would not pay.
  HWY_INLINE void AddressesOf(const LaneVectors& cells, LaneMask lanes,
                              LaneAddresses& addresses) const {
    if (std::popcount(lanes) <= kLanes / 4) {
      ForEachLane(lanes, [&](int lane) {
        double tag = 0;
        double offset = 0;
        for (int index = 0; index < 3; ++index) {
          const AxisTerms& axis = axes_[index];
          const double blocklet = std::floor((cells[index][lane] + 0.5) * axis.inverse_size);
          tag += blocklet * axis.tag_stride;
          offset += (cells[index][lane] - blocklet * axis.size) * axis.stride;
        }
        addresses.tags[lane] = static_cast<int64_t>(tag);
        addresses.offsets[lane] = static_cast<int64_t>(offset);
      });
      return;
    }
    is_plane_ ? AllAddressesOf<2>(cells, addresses) : AllAddressesOf<3>(cells, addresses);
  }

  template <int kAxes>
  HWY_INLINE void AllAddressesOf(const LaneVectors& cells, LaneAddresses& addresses) const {
    const hn::RebindToUnsigned<Across> bits;
    const Values base = All(kWholeBase);
    const std::array<AxisTerms, 3> axes = axes_;
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      Values tag = base;
      Values offset = base;
      for (int index = 0; index < kAxes; ++index) {
        const AxisTerms& axis = axes[index];
        const Values whole = Get(cells[index], at);
        const Values blocklet = BlockletOf(axis, whole);
        tag = hn::MulAdd(blocklet, All(axis.tag_stride), tag);
        offset =
            hn::MulAdd(hn::NegMulAdd(blocklet, All(axis.size), whole), All(axis.stride), offset);
      }
      hn::Store(hn::BitCast(bits, hn::Xor(tag, base)), bits, &addresses.tags[at]);
      hn::Store(hn::BitCast(bits, hn::Xor(offset, base)), bits, &addresses.offsets[at]);
    }
  }

  template <bool kPlain, int kAxes>
  HWY_NOINLINE void LocateAs(const LaneVectors& position) {
    for (int index = 0; !kPlain && index < 3; ++index) {
      if (!axes_[index].is_even) LocateUneven(index, position[index]);
    }
    const std::array<AxisTerms, 3> axes = axes_;  // So that they can stay in registers.
    LaneMask stayed = 0;
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      Mask stays = hn::FirstN(Across(), Width());
      for (int index = 0; index < kAxes; ++index) {
        if (kPlain || axes[index].is_even) {
          const Values place = PlaceOn<kPlain>(axes[index], Get(position[index], at));
          const Values whole = CellAt(axes[index], place);
          Put(whole, cell[index], at);
          Put(Bound(place - whole, All(-1), All(2)), weight[index], at);
        }
        stays = hn::And(stays, Get(cell[index], at) == Get(resolved_[index], at));
      }
      stayed |= BitsOf(stays, at);
    }
    moved_ = ~stayed;
  }

  // Returns the lanes whose cell ahead is a new one.
  template <bool kPlain>
  HWY_INLINE LaneMask LocateAhead(const LaneVectors& position) {
    const std::array<AxisTerms, 3> axes = axes_;
    LaneMask stayed = 0;
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      Mask stays = hn::FirstN(Across(), Width());
      for (int index = 0; index < 3; ++index) {
        const Values whole =
            CellAt(axes[index], PlaceOn<kPlain>(axes[index], Get(position[index], at)));
        stays = hn::And(stays, whole == Get(ahead_[index], at));
        Put(whole, ahead_[index], at);
      }
      stayed |= BitsOf(stays, at);
    }
    return ~stayed;
  }

  // These two are the very arithmetic of Axis::Locate, so that both find the same cell.
  template <bool kPlain>
  static HWY_INLINE Values PlaceOn(const AxisTerms& axis, Values x) {
    const Values start = All(axis.start);
    if (!kPlain && axis.period != 0)
      x = x - All(axis.period) * hn::Floor((x - start) / All(axis.period));
    return (x - start) * All(axis.scale);
  }
  static HWY_INLINE Values CellAt(const AxisTerms& axis, Values place) {
    return Bound(hn::Floor(place), All(0), All(axis.last));
  }

  void LocateUneven(int index, const LaneValues& coordinates) {
    const Axis& axis = lattice_.axis(index);
    for (LaneMask rest = occupied_; rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      const AxisPlace place =
          axis.Locate(coordinates[lane], static_cast<int64_t>(cell[index][lane]));
      cell[index][lane] = static_cast<double>(place.cell);
      weight[index][lane] = place.weight;
      cells_per_length[index][lane] = place.cells_per_length;
    }
  }

  template <int kSteps>
  HWY_INLINE void PrefetchCells(LaneMask lanes) const {
    const PageWindow::Slot* const slots = window_.slots();
    const uint64_t slot_mask = window_.slot_mask();
    const auto [dx, dy, dz] = layout_.corner_strides;
    const int64_t row_end = dx + layout_.cell_strides[0];
    LaneAddresses addresses;
    AddressesOf(ahead_, lanes, addresses);
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const uint64_t tag = addresses.tags[lane];
      const PageWindow::Slot& slot = slots[tag & slot_mask];
      if (slot.tag != tag) continue;
      for (int step = 0; step < kSteps; ++step) {
        const std::byte* const corner = slot.frames[step] + addresses.offsets[lane];
        for (const int64_t row : {int64_t{0}, dy, dz, dy + dz}) {
          hwy::Prefetch(corner + row);
          hwy::Prefetch(corner + row + row_end);
        }
      }
    }
  }

  alignas(64) LaneVectors resolved_;  // The cells that `corners` belong to.
  alignas(64) LaneVectors ahead_;     // The last ones prefetched.
  std::array<AxisTerms, 3> axes_;
  const Lattice& lattice_;
  const FrameLayout& layout_;
  const BlockletTags& tags_;
  PageWindow& window_;
  LaneMask occupied_;
  LaneMask moved_ = 0;
  size_t end_;  // Past the last occupied lane.
  int time_steps_;
  bool has_outer_steps_;
  bool is_plane_ = lattice_.axis(2).low == lattice_.axis(2).high;
  bool is_even_ = true;
  bool is_plain_ = true;                // Even, and without periods.
  uint64_t absent_tag_ = ~uint64_t{0};  // Spares the pager the same question from a crowd.
};

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
