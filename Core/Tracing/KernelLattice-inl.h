// The part of the lattice kernel that turns a batch of positions into velocities.
#if defined(SLUICE_KERNEL_LATTICE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_LATTICE_INL_H
#undef SLUICE_KERNEL_LATTICE_INL_H
#else
#define SLUICE_KERNEL_LATTICE_INL_H
#endif

#include <hwy/cache_control.h>

#include "Core/Tracing/ChordCheck.h"
#include "Core/Tracing/KernelBlend-inl.h"
#include "Core/Tracing/LayerLanes.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

// Samples the field at one stage's positions. Finding cells runs across particles.
class LatticeSampler {
 public:
  static constexpr bool kLooksAhead = true;

  alignas(64) LaneVectors position;
  alignas(64) LaneValues time_weight{};

  explicit LatticeSampler(const KernelWork& work)
      : work_(work),
        setup_(work.setup),
        lattice_(*work.setup.domain->lattice()),
        layout_(work.setup.domain->form().layout(0)),
        window_(work.window),
        lanes_(work.lanes),
        end_(std::bit_width(work.lanes.occupied)) {
    for (int axis = 0; axis < 3; ++axis) {
      const Values even = All(std::abs(lattice_.axis(axis).cells_per_length));
      for (size_t at = 0; at < end_; at += Width()) {
        Put(even, cells_per_length_[axis], at);
        Put(All(0), cell_[axis], at);
        Put(All(0), weight_[axis], at);
      }
    }
  }

  // Samples for the `wanted` lanes whose pages are in memory, and returns the others.
  LaneMask Evaluate(int stage, LaneMask wanted, KernelReport& report) {
    const LaneMask missed = FindCorners(wanted, report);
    const LaneMask found = wanted & ~missed;
    if (setup_.is_layered) {
      ForEachLane(found,
                  [&](int lane) { SampleLayersAt(ProbeOf(lane), stage, {0}, lanes_, lane); });
      return missed;
    }
    Sample* velocity = lanes_.velocity[stage].data();
    Sample* peak = stage == 0 && setup_.step_size == 0 ? lanes_.peak.data() : nullptr;
    Interpolate({layout_, corners_, weight_, time_weight, setup_.is_blended}, found, velocity,
                peak);
    if (setup_.hides_cells && layout_.hidden_at != 0) EraseHidden(found, velocity);
    return missed;
  }

  // Looks for masks along the steps, and for the floor and the ceiling at their ends.
  LaneMask Check(LaneMask wanted, KernelReport& report) {
    LaneMask missed = 0;
    ForEachLane(wanted & EnterUnseenCells(), [&](int lane) {
      if (!CheckChord(work_, lane, report)) missed |= Bit(lane);
    });
    if (setup_.is_layered) {
      const LaneMask clear = wanted & ~missed & ~lanes_.spoiled;
      missed |= FindCorners(clear, report);
      ForEachLane(clear & ~missed, [&](int lane) { CheckLayers(ProbeOf(lane), lanes_, lane); });
    }
    ForEachLane(wanted & ~missed, [&](int lane) { lanes_.walks[lane].phase = Walk::Phase::kIdle; });
    return missed;
  }

  static void Accept(LaneMask) {}

  // After the first stage. A layered sample's extra value is its vertical scale.
  HWY_INLINE void KeepScale(Values extra, size_t at) {
    for (int axis = 0; axis < 3; ++axis) {
      Put(axis == 2 && setup_.is_layered ? extra : Get(cells_per_length_[axis], at),
          start_scale_[axis], at);
      if (setup_.checks_steps) Put(Get(cell_[axis], at), start_cell_[axis], at);
    }
  }
  // For the stage that was just sampled.
  [[nodiscard]] HWY_INLINE Values CellsPerTime(Values x, Values y, Values z, Values extra,
                                               size_t at) const {
    return LargestSize(x * Get(cells_per_length_[0], at), y * Get(cells_per_length_[1], at),
                       z * (setup_.is_layered ? extra : Get(cells_per_length_[2], at)));
  }
  // Both in the cell where the step starts.
  [[nodiscard]] HWY_INLINE Values InCells(Values x, Values y, Values z, size_t at) const {
    return LargestSize(x * Get(start_scale_[0], at), y * Get(start_scale_[1], at),
                       z * Get(start_scale_[2], at));
  }
  [[nodiscard]] HWY_INLINE Values PeakRate(size_t at) const {
    Values x;
    Values y;
    Values z;
    Values extra;
    hn::LoadInterleaved4(Across(), lanes_.peak[at].data(), x, y, z, extra);
    const Vec3& scale = setup_.domain->space().velocity_scale;
    return hn::Sqrt(SquaredNorm(x * All(scale[0]) * Get(start_scale_[0], at),
                                y * All(scale[1]) * Get(start_scale_[1], at),
                                z * All(scale[2]) * Get(start_scale_[2], at)));
  }

  // Starts fetching the cells at `position` from main memory, for the lanes whose pages are at
  // hand. It leaves uneven and layered grids alone, where finding a cell costs more than this
  // saves.
  void Prefetch(LaneMask lanes) {
    for (int axis = 0; axis < 3; ++axis) {
      if (!lattice_.axis(axis).knots.empty() || setup_.is_layered) return;
    }
    for (int axis = 0; axis < 3; ++axis) LocateEven(axis);
    LaneMask same = 0;
    for (size_t at = 0; at < end_; at += Width()) {
      // Only equality counts, and a chance one costs only time.
      const Values cell = hn::MulAdd(hn::MulAdd(Get(cell_[2], at), All(0x1p17), Get(cell_[1], at)),
                                     All(0x1p17), Get(cell_[0], at));
      same |= BitsOf(cell == Get(prefetched_, at), at);
      Put(cell, prefetched_, at);
    }
    lanes &= ~same;
    if (lanes == 0) return;
    Address();
    const PageWindow::Slot* const slots = window_.slots();
    const uint64_t slot_mask = window_.slot_mask();
    const auto [dx, dy, dz] = layout_.corner_strides;
    const int64_t row_end = dx + layout_.cell_strides[0];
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
  HWY_INLINE void Locate() {
    for (int axis = 0; axis < 3; ++axis)
      lattice_.axis(axis).knots.empty() ? LocateEven(axis) : LocateUneven(axis);
  }

  HWY_INLINE LaneMask FindCorners(LaneMask wanted, KernelReport& report) {
    Locate();
    if (setup_.domain->space().is_globe) NarrowLongitudes();
    Address();
    return setup_.is_blended ? Resolve<2>(wanted, report) : Resolve<1>(wanted, report);
  }

  HWY_NOINLINE void NarrowLongitudes() {
    const Axis& axis = lattice_.axis(0);
    ForEachLane(lanes_.occupied, [&](int lane) {
      double& scale = cells_per_length_[0][lane];
      scale = (axis.knots.empty() ? std::abs(axis.cells_per_length) : scale) *
              LongitudeStretch(position[1][lane]);
    });
  }

  // The steps that may enter a cell which no stage has sampled. Most that leave their cell cross
  // one face, into the cell of their last stage.
  HWY_INLINE LaneMask EnterUnseenCells() {
    alignas(64) const LaneVectors last_stage = cell_;
    Locate();
    LaneMask enter = 0;
    for (size_t at = 0; at < end_; at += Width()) {
      Values faces = All(0);
      Values from_last_stage = All(setup_.is_layered ? 1 : 0);
      for (int axis = 0; axis < 3; ++axis) {
        const Values cell = Get(cell_[axis], at);
        faces = faces + hn::Abs(cell - Get(start_cell_[axis], at));
        from_last_stage = from_last_stage + hn::Abs(cell - Get(last_stage[axis], at));
        // A step that goes round a whole period can end in the cell that it started in.
        const Values way = hn::Abs(Get(position[axis], at) - Get(lanes_.position[axis], at));
        const double period = lattice_.axis(axis).period;
        if (period > 0) enter |= BitsOf(way > All(period / 2), at);
      }
      enter |= BitsOf(faces > hn::IfThenElseZero(from_last_stage == All(0), All(1)), at);
    }
    return enter;
  }

  [[nodiscard]] LayerProbe ProbeOf(int lane) const {
    const auto frame = [&](int step) { return corners_[step][lane] - offsets_[lane]; };
    const auto cell = [&](int axis) {
      return static_cast<int64_t>(cell_[axis][lane]) % setup_.blocklet_cells[axis];
    };
    return {layout_,
            {frame(0), setup_.is_blended ? frame(1) : nullptr},
            time_weight[lane],
            {{cell(0), cell(1), 0}, {weight_[0][lane], weight_[1][lane]}, position[2][lane]}};
  }

  HWY_NOINLINE void EraseHidden(LaneMask lanes, Sample* velocity) const {
    ForEachLane(lanes, [&](int lane) {
      const auto sample =
          static_cast<int64_t>(layout_.is_float ? offsets_[lane] / 12 : offsets_[lane] / 24);
      for (int step = 0; step < (setup_.is_blended ? 2 : 1); ++step) {
        if (layout_.IsHidden(corners_[step][lane] - offsets_[lane], sample))
          velocity[lane].fill(kNaN);
      }
    });
  }

  HWY_INLINE void LocateEven(int index) {
    const Axis& axis = lattice_.axis(index);
    const Values start = All(axis.start);
    const Values scale = All(axis.cells_per_length);
    const double period = axis.sign * axis.period;
    const Values last = All(static_cast<double>(axis.cells - 1));
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      Values x = Get(position[index], at);
      // The very arithmetic of Axis::Locate, so that both find the same cell.
      if (period != 0) x = x - All(period) * hn::Floor((x - start) / All(period));
      const Values place = (x - start) * scale;
      const Values cell = Bound(hn::Floor(place), All(0), last);
      Put(cell, cell_[index], at);
      Put(Bound(place - cell, All(-1), All(2)), weight_[index], at);
    }
  }

  void LocateUneven(int index) {
    const Axis& axis = lattice_.axis(index);
    for (LaneMask rest = lanes_.occupied; rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      const AxisPlace place =
          axis.Locate(position[index][lane], static_cast<int64_t>(cell_[index][lane]));
      cell_[index][lane] = static_cast<double>(place.cell);
      weight_[index][lane] = place.weight;
      cells_per_length_[index][lane] = place.cells_per_length;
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
      stride[axis] = static_cast<double>(layout_.cell_strides[axis]);
    }
    for (size_t at = 0, end = end_; at < end; at += Width()) {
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
  HWY_INLINE LaneMask Resolve(LaneMask wanted, KernelReport& report) {
    const PageWindow::Slot* const slots = window_.slots();
    const uint64_t slot_mask = window_.slot_mask();
    LaneMask missed = 0;
    for (; wanted != 0; wanted &= wanted - 1) {
      const int lane = std::countr_zero(wanted);
      const uint64_t tag = tags_[lane];
      const PageWindow::Slot& slot = slots[tag & slot_mask];
      if (HWY_UNLIKELY(slot.tag != tag) && (tag == absent_tag_ || !window_.Fill(tag))) {
        missed |= Bit(lane);
        absent_tag_ = tag;
        report.missed_spots[lane] = window_.SpotOf(tag);
        continue;
      }
      for (int step = 0; step < kSteps; ++step) {
        corners_[step][lane] = slot.frames[step] + offsets_[lane];
      }
    }
    return missed;
  }

  alignas(64) LaneVectors cells_per_length_;
  alignas(64) LaneVectors start_scale_;
  alignas(64) LaneVectors start_cell_;
  alignas(64) LaneValues prefetched_{};  // The last cell, as one number.
  alignas(64) LaneVectors cell_;
  alignas(64) LaneVectors weight_;
  alignas(64) std::array<uint64_t, kLanes> tags_;
  alignas(64) std::array<uint64_t, kLanes> offsets_;
  LaneCorners corners_;
  const KernelWork& work_;
  const KernelSetup& setup_;
  const Lattice& lattice_;
  const FrameLayout& layout_;
  PageWindow& window_;
  Lanes& lanes_;
  size_t end_;  // Past the last occupied lane.
  Vec3 inverse_size_{1 / static_cast<double>(setup_.blocklet_cells[0]),
                     1 / static_cast<double>(setup_.blocklet_cells[1]),
                     1 / static_cast<double>(setup_.blocklet_cells[2])};
  uint64_t absent_tag_ = ~uint64_t{0};  // Spares the pager the same question from a crowd.
};

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
