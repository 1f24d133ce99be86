// The part of the lattice kernel that searches the ways of strides for anything steep, such as a
// thin jet. See TraceOptions::is_flow_map.
#if defined(SLUICE_KERNEL_STEEPNESS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_STEEPNESS_INL_H
#undef SLUICE_KERNEL_STEEPNESS_INL_H
#else
#define SLUICE_KERNEL_STEEPNESS_INL_H
#endif

#include "Core/Geometry/Lattice/LatticeCells-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

// A cell is steep if the velocities at its corners differ by more than would carry a particle half
// a cell during the stride, or less with a tolerance below the default. Probes are less than two
// cells apart, so one is beside any thin jet. Most are answered by a bound for their whole page,
// which never changes the answer.
class SteepnessSearch {
 public:
  SteepnessSearch(const KernelWork& work, LatticeState& state)
      : state_(state),
        layout_(state.geometry.transform().layout(0)),
        lanes_(work.lanes),
        most_cells_(work.setup.most_cells),
        most_drift_(std::min(0.5, 500 * work.setup.tolerance_cells) /
                    (state.geometry.rate_in_longest() * Largest(state.geometry.thinness()))),
        time_steps_(work.setup.is_blended ? 2 : 1),
        end_(std::bit_width(work.lanes.occupied)) {}

  // The longest step that a cell with that spread allows.
  [[nodiscard]] HWY_INLINE Values LongestFor(Values spread) const {
    return All(most_drift_) / spread;
  }

  // Sets `steep` to those of the steps that are strides and meet a steep cell. Returns the lanes
  // that lack a page.
  HWY_NOINLINE LaneMask Search(const LatticeCells& cells, LaneMask wanted, LaneMask& steep,
                               KernelReport& report) {
    LaneMask missed = 0;
    steep = 0;
    alignas(64) LaneValues gaps;
    alignas(64) LaneValues limits;
    LaneMask going = 0;
    for (size_t at = 0; at < end_; at += Width()) {
      const Values reach = Get(lanes_.reach, at);
      Put(hn::Ceil(Bound(reach * All(1 / kMostGapCells), All(1), All(kMostProbes))), gaps, at);
      Put(All(most_drift_) / Get(lanes_.step, at), limits, at);
      going |= wanted & BitsOf(reach > All(most_cells_), at);
    }
    if (cells.is_even()) going &= ~AreWithinBounds(cells, going, gaps, limits);
    for (int probe = 1; going != 0; ++probe) {
      alignas(64) LaneVectors points;
      for (size_t at = 0; at < end_; at += Width()) {
        Put(Plus(Get(lanes_.position, at), All(probe), GapOf(Get(gaps, at), at)), points, at);
        going &= ~BitsOf(Get(gaps, at) < All(probe), at);
      }
      LaneAddresses addresses;
      cells.FindAddresses(points, going, addresses);
      ForEachLane(going, [&](int lane) {
        int32_t& done = state_.ways[lane].probes;
        if (done >= probe) return;
        const std::optional<bool> is_steep =
            IsSteep(addresses.tags[lane], addresses.offsets[lane], limits[lane]);
        if (is_steep == false) return void(done = probe);
        going &= ~Bit(lane);
        (is_steep ? steep : missed) |= Bit(lane);
        if (!is_steep) report.missed_pages[lane] = state_.tags.PageOf(addresses.tags[lane]);
      });
    }
    return missed;
  }

 private:
  static constexpr double kMostGapCells = 1.9;
  static constexpr double kMostProbes = 64;

  // From one probe to the next.
  [[nodiscard]] HWY_INLINE Vectors GapOf(Values gaps, size_t at) const {
    return All(1) / gaps * (Get(lanes_.end, at) - Get(lanes_.position, at));
  }

  // The lanes whose probes are all answered by bounds that are known.
  [[nodiscard]] HWY_INLINE LaneMask AreWithinBounds(const LatticeCells& cells, LaneMask lanes,
                                                    const LaneValues& all_gaps,
                                                    const LaneValues& limits) const {
    const hn::RebindToSigned<Across> whole;
    const auto slot_mask = hn::Set(whole, static_cast<int64_t>(state_.window.slot_mask()));
    const auto* const tags = reinterpret_cast<const int64_t*>(state_.bounds.tags.data());
    LaneMask within = 0;
    for (size_t at = 0; at < end_; at += Width()) {
      if (!AnyAt(lanes, at)) continue;
      Mask good = MaskOf(lanes, at);
      const Values gaps = hn::IfThenElse(good, Get(all_gaps, at), All(1));
      const Vectors start = Get(lanes_.position, at);
      const Vectors gap = GapOf(gaps, at);
      Values probe = All(1);
      do {
        const auto tag = cells.TagsAt(Plus(start, hn::Min(probe, gaps), gap));
        const auto slot = hn::And(tag, slot_mask);
        good = hn::And(
            good, hn::GatherIndex(Across(), state_.bounds.spreads.data(), slot) <= Get(limits, at));
        if (state_.tags.shares_slots)
          good = hn::And(good, hn::RebindMask(Across(), hn::GatherIndex(whole, tags, slot) == tag));
        probe = probe + All(1);
      } while (!hn::AllTrue(Across(), gaps < probe));
      within |= BitsOf(good, at);
    }
    return within;
  }

  // Whether the spread of the cell at that address is above `limit`; nothing if its page is absent.
  HWY_INLINE std::optional<bool> IsSteep(uint64_t tag, int64_t offset, double limit) {
    PageWindow& window = state_.window;
    uint64_t& bounded = state_.bounds.tags[tag & window.slot_mask()];
    double& bound = state_.bounds.spreads[tag & window.slot_mask()];
    if (HWY_LIKELY(bounded == tag && bound <= limit)) return false;
    const PageWindow::Slot& slot = window.slots()[tag & window.slot_mask()];
    if (slot.tag != tag && !window.Fill(tag, state_.tags.PageOf(tag))) return std::nullopt;
    if (std::exchange(bounded, tag) != tag)
      bound = layout_.is_float ? BoundOf<float>(slot) : BoundOf<double>(slot);
    return !(bound <= limit) && HasSteepCorners(slot, offset, limit);
  }

  // Missing data is steep.
  [[nodiscard]] HWY_NOINLINE bool HasSteepCorners(const PageWindow::Slot& slot, int64_t offset,
                                                  double limit) const {
    for (int step = 0; step < time_steps_; ++step) {
      Bounds range;
      for (int corner = 0; corner < 8; ++corner) {
        const Vec3 velocity =
            layout_.VelocityAt(slot.frames[step] + offset + layout_.CornerOffset(corner));
        if (std::isnan(velocity[0])) return true;
        range.Include(velocity);
      }
      if (Largest(Scaled(range.Size(), state_.geometry.thinness())) > limit) return true;
    }
    return false;
  }

  // No cell's corners differ by more than the largest differences along the three axes together.
  template <class T>
  [[nodiscard]] HWY_NOINLINE double BoundOf(const PageWindow::Slot& slot) const {
    const Within d;
    alignas(32) Sample spread{};
    alignas(32) Sample sum{};
    for (size_t first = 0; first < 3; first += hn::Lanes(d)) {
      Vector all = hn::Zero(d);
      Vector total = hn::Zero(d);
      for (int axis = 0; axis < 3; ++axis) {
        const int64_t stride = layout_.corner_strides[axis];
        Box edges = layout_.samples;
        --edges.end[axis];
        Vector most = hn::Zero(d);
        for (int step = 0; stride != 0 && step < time_steps_; ++step) {
          for (int64_t row = 0; row < edges.Size(1) * edges.Size(2); ++row) {
            const std::byte* at =
                slot.frames[step] + layout_.OffsetOf({0, row % edges.Size(1), row / edges.Size(1)});
            const T* values = reinterpret_cast<const T*>(at) + first;
            for (int64_t point = 0; point < edges.Size(0); ++point, values += 3) {
              const Vector change =
                  hn::Abs(LoadFour(values + stride / sizeof(T)) - LoadFour(values));
              most = hn::Max(most, change);
              total = total + change;
            }
          }
        }
        all = all + most;
      }
      hn::Store(all, d, &spread[first]);
      hn::Store(total, d, &sum[first]);
    }
    if (std::isnan(sum[0])) return kNaN;
    return (1 + 1e-9) * Largest(Scaled(FirstThree(spread), state_.geometry.thinness()));
  }

  LatticeState& state_;
  const FrameLayout& layout_;
  const Lanes& lanes_;
  double most_cells_;
  double most_drift_;  // A spread times a step.
  int time_steps_;
  size_t end_;  // Past the last occupied lane.
};

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
