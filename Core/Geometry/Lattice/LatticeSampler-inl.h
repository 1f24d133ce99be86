// The part of the lattice kernel that turns a batch of positions into velocities.
#if defined(SLUICE_KERNEL_LATTICE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_LATTICE_INL_H
#undef SLUICE_KERNEL_LATTICE_INL_H
#else
#define SLUICE_KERNEL_LATTICE_INL_H
#endif

#include "Core/Geometry/Lattice/CellCopies-inl.h"
#include "Core/Geometry/Lattice/ChordCheck.h"
#include "Core/Geometry/Lattice/CornerBlend-inl.h"
#include "Core/Geometry/Lattice/CubicBlend-inl.h"
#include "Core/Geometry/Lattice/ShoreLanes.h"
#include "Core/Geometry/Lattice/Steepness-inl.h"
#include "Core/Geometry/Layered/LayerLanes.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

// Samples the field at one stage's positions.
class LatticeSampler {
 public:
  using State = LatticeState;
  static constexpr bool kLooksAhead = true;
  static constexpr bool kTakesLongSteps = true;

  alignas(64) LaneVectors position;
  alignas(64) LaneValues time_weight{};

  LatticeSampler(const KernelWork& work, State& state)
      : cells_(work, state),
        copies_(work.setup, state.geometry),
        corners_(work, state.geometry, cells_, time_weight),
        state_(state),
        setup_(work.setup),
        lattice_(state.geometry.lattice()),
        layout_(state.geometry.transform().layout(0)),
        lanes_(work.lanes),
        end_(std::bit_width(work.lanes.occupied)) {
    if (state.geometry.transform().cubic() || setup_.pages.outer_count > 0)
      cubic_.emplace(work, state.geometry);
    if (setup_.most_stride_cells > 0) steepness_.emplace(work, state);
  }

  // Samples for the `wanted` lanes whose pages are in memory, and returns the others.
  LaneMask Evaluate(int stage, LaneMask wanted, KernelReport& report) {
    const LaneMask missed = FindCorners(stage, wanted, report);
    const LaneMask found = wanted & ~missed;
    if (is_layered_) {
      ForEachLane(found,
                  [&](int lane) { SampleLayersAt(ProbeOf(lane), stage, {0}, lanes_, lane); });
      return missed;
    }
    if (keeps_copies_) {
      SampleCopies(stage, found);
    } else {
      stage == 0 ? SampleFrames<true>(stage, found) : SampleFrames<false>(stage, found);
    }
    if (setup_.checks_steps) SampleShores(stage, found);
    return missed;
  }

  LaneMask Check(LaneMask wanted, KernelReport& report) {
    LaneMask missed = steepness_ ? steepness_->Search(cells_, wanted, steep_, report) : 0;
    if (setup_.checks_steps) missed |= FindObstacles(wanted & ~(missed | steep_), report);
    ForEachLane(wanted & ~missed, [&](int lane) { state_.ways[lane] = {}; });
    return missed;
  }

  // A position tells its own cell, so there is nothing to keep.
  static void Conclude(LaneMask /*accepted*/, LaneMask /*rejected*/) {}

  // After the first stage. A layered sample's extra value is its vertical scale, and any other's
  // is its cell's spread.
  HWY_INLINE void KeepScale(Values extra, size_t at) {
    const bool is_layered = is_layered_;
    for (int axis = 0; axis < 3; ++axis) {
      Put(axis == 2 && is_layered ? extra : Get(cells_.cells_per_length[axis], at),
          start_scale_[axis], at);
    }
    Put(extra, start_spread_, at);
    Put(All(0), roughness_, at);
    if (!setup_.checks_steps) return;
    for (int axis = 0; axis < 3; ++axis) Put(Get(cells_.cell[axis], at), start_cell_[axis], at);
  }
  // For the stage that was just sampled.
  [[nodiscard]] HWY_INLINE Values CellsPerTime(Values x, Values y, Values z, Values extra,
                                               size_t at) const {
    return LargestSize(x * Get(cells_.cells_per_length[0], at),
                       y * Get(cells_.cells_per_length[1], at),
                       z * (is_layered_ ? extra : Get(cells_.cells_per_length[2], at)));
  }
  // These two measure in the cell where the step starts.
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
    const Vec3& scale = setup_.space->velocity_scale;
    return hn::Sqrt(SquaredNorm(x * All(scale[0]) * Get(start_scale_[0], at),
                                y * All(scale[1]) * Get(start_scale_[1], at),
                                z * All(scale[2]) * Get(start_scale_[2], at)));
  }

  // After each later stage of an automatic step. See StepSigns::roughness.
  HWY_INLINE void NoteRoughness(Values extra, size_t at) {
    Put(hn::Max(Get(roughness_, at), hn::Abs(extra - Get(start_spread_, at))), roughness_, at);
  }
  [[nodiscard]] HWY_INLINE Values Roughness(size_t at) const {
    return is_layered_ ? All(0) : Get(roughness_, at);
  }
  // The longest stride, as a time, that the cell where the step starts allows.
  [[nodiscard]] HWY_INLINE Values LongestStride(size_t at) const {
    return All(kStepSafety) * hn::Min(All(setup_.most_stride_cells) / PeakRate(at),
                                      steepness_->LongestFor(Get(start_spread_, at)));
  }
  // The lanes whose strides the last Check found to meet a steep cell.
  [[nodiscard]] LaneMask steep() const { return steep_; }
  // Raises the steps' reach to their length in the narrowest cell on their way.
  HWY_INLINE void NoteNarrowCells(LaneMask lanes) const {
    for (int index = 0; index < 3; ++index) {
      ForEachLane(state_.geometry.IsGraded(index) ? lanes : 0, [&](int lane) {
        lanes_.reach[lane] =
            std::max(lanes_.reach[lane], lattice_.axis(index).InNarrowestCells(
                                             lanes_.position[index][lane], lanes_.end[index][lane],
                                             static_cast<int64_t>(cells_.cell[index][lane])));
      });
    }
  }

  // A layered grid's cells are not known until its heights are.
  void Prefetch(LaneMask lanes) {
    if (!is_layered_) cells_.Prefetch(position, lanes);
  }

 private:
  HWY_INLINE void SampleCopies(int stage, LaneMask found) {
    const LaneMask entered = found & cells_.moved();
    copies_.Copy(cells_.corners, entered);
    if (hides_cells_) EraseHidden(entered);
    Sample* const samples = lanes_.velocity[stage].data();
    const LaneMask smooth = cubic_ ? cubic_->Blend(cells_, time_weight, found, samples) : 0;
    copies_.Blend(cells_.weight, time_weight, found & ~smooth, samples);
    if (setup_.step_size == 0) {
      ForEachLane(found, [&](int lane) { samples[lane][3] = copies_.spread(lane); });
      ForEachLane(stage == 0 ? found : 0,
                  [&](int lane) { lanes_.peak[lane] = copies_.peak(lane); });
    }
  }

  template <bool kPeaks>
  HWY_INLINE void SampleFrames(int stage, LaneMask found) {
    Sample* const samples = lanes_.velocity[stage].data();
    const LaneMask smooth = cubic_ ? cubic_->Blend(cells_, time_weight, found, samples) : 0;
    if (smooth != 0) corners_.Read<false, kPeaks>(smooth, samples);
    if (smooth != found) corners_.Read<true, kPeaks>(found & ~smooth, samples);
  }

  // Looks for masks along the steps, and for the floor and the ceiling at their ends.
  LaneMask FindObstacles(LaneMask wanted, KernelReport& report) {
    LaneMask missed = 0;
    const bool finds_walls = setup_.physics != nullptr;
    // A lane that was parked may have been by a shore before that.
    const LaneMask by_shore = is_layered_ ? 0 : std::exchange(by_shore_, 0) | lanes_.AllResumed();
    ForEachLane(wanted & (EnterUnseenCells() | by_shore), [&](int lane) {
      if (IsPlainlyClear(lane)) return;
      if (!CheckChord(state_, finds_walls, lanes_, lane, report)) missed |= Bit(lane);
    });
    if (is_layered_) {
      const LaneMask clear = wanted & ~missed & ~lanes_.met_missing_data;
      missed |= FindCorners(kEndOfStep, clear, report);
      ForEachLane(clear & ~missed, [&](int lane) {
        CheckLayers(ProbeOf(lane), TravelOf(lane), finds_walls, lanes_, lane);
      });
    }
    return missed;
  }

  // Whether the step surely meets no missing data, so that CheckChord can be skipped. The steps'
  // ends must have been located. The answer depends on which pages are at hand, so it may be true
  // only where CheckChord would find nothing.
  [[nodiscard]] HWY_INLINE bool IsPlainlyClear(int lane) const {
    if (is_layered_ || hides_cells_) return false;
    const Vec3 start = At(start_cell_, lane);
    const Vec3 end = At(cells_.cell, lane);
    for (int index = 0; index < 3; ++index) {
      const Axis& axis = lattice_.axis(index);
      const double way = axis.sign * (lanes_.end[index][lane] - lanes_.position[index][lane]);
      if (axis.period > 0 &&
          (std::abs(way) > axis.period / 2 || way * (end[index] - start[index]) < 0))
        return false;
    }
    return IsWetBetween(state_, start, end);
  }

  // Steps of a fixed length are measured in cells only where they start.
  HWY_INLINE LaneMask FindCorners(int stage, LaneMask wanted, KernelReport& report) {
    cells_.Locate(position);
    if (setup_.space->is_globe && (stage == 0 || setup_.step_size == 0)) NarrowLongitudes();
    return cells_.Resolve(wanted, report);
  }

  // A dry corner has made NaN of the blend of these lanes' cells, which may yet have water.
  HWY_NOINLINE void SampleShores(int stage, LaneMask found) {
    const double* const first = lanes_.velocity[stage][0].data();
    Values sum = All(0);
    for (size_t at = 0, end = 4 * end_; at < end; at += Width())
      sum = sum + hn::LoadU(Across(), first + at);
    if (hn::AllFalse(Across(), hn::IsNaN(sum))) return;
    ForEachLane(found, [&](int lane) {
      if (!std::isnan(lanes_.velocity[stage][lane][0])) return;
      by_shore_ |= Bit(lane);
      SampleShore(
          {layout_, FramesOf(lane), time_weight[lane], CellInPage(lane), At(cells_.weight, lane)},
          stage, lanes_, lane);
    });
  }

  [[nodiscard]] LayerTravel TravelOf(int lane) const {
    LayerTravel travel;
    for (int index = 0; index < 2; ++index) {
      const Axis& axis = lattice_.axis(index);
      const double end = lanes_.end[index][lane];
      travel.gradients[index][index] =
          axis.sign *
          axis.Locate(end, static_cast<int64_t>(cells_.cell[index][lane])).cells_per_length;
      travel.weights[index] = (end - lanes_.position[index][lane]) * travel.gradients[index][index];
    }
    return travel;
  }

  HWY_NOINLINE void NarrowLongitudes() {
    const Axis& axis = lattice_.axis(0);
    const bool is_even = axis.knots.empty();
    const Values even = All(std::abs(axis.cells_per_length));
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      const Values cosine = hn::Max(CosOfLatitude(Get(position[1], at)), All(kLeastCosine));
      Put((is_even ? even : Get(cells_.cells_per_length[0], at)) / cosine,
          cells_.cells_per_length[0], at);
    }
  }

  // The steps that may enter a cell which no stage has sampled. Most that leave their cell cross
  // one face, into the cell of their last stage.
  HWY_INLINE LaneMask EnterUnseenCells() {
    alignas(64) const LaneVectors last_stage = cells_.cell;
    cells_.Locate(position);
    LaneMask enter = 0;
    for (size_t at = 0; at < end_; at += Width()) {
      Values faces = All(0);
      Values from_last_stage = All(is_layered_ ? 1 : 0);
      for (int axis = 0; axis < 3; ++axis) {
        const Values cell = Get(cells_.cell[axis], at);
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

  [[nodiscard]] std::array<const std::byte*, 2> FramesOf(int lane) const {
    const auto& frames = cells_.corners.frames;
    return {frames[0][lane], setup_.is_blended ? frames[1][lane] : nullptr};
  }

  [[nodiscard]] Index3 CellInPage(int lane) const {
    Index3 cell{};
    for (int axis = 0; axis < 3; ++axis)
      cell[axis] =
          static_cast<int64_t>(cells_.cell[axis][lane]) % state_.geometry.tiling(0).cells()[axis];
    return cell;
  }

  [[nodiscard]] LayerProbe ProbeOf(int lane) const {
    return {
        state_.geometry.conventions(),
        layout_,
        FramesOf(lane),
        time_weight[lane],
        {CellInPage(lane), {cells_.weight[0][lane], cells_.weight[1][lane]}, position[2][lane]}};
  }

  HWY_NOINLINE void EraseHidden(LaneMask lanes) {
    ForEachLane(lanes, [&](int lane) {
      const int64_t offset = cells_.corners.offsets[lane];
      const auto sample = layout_.is_float ? offset / 12 : offset / 24;
      for (int step = 0; step < (setup_.is_blended ? 2 : 1); ++step) {
        if (layout_.IsHidden(cells_.corners.frames[step][lane], sample)) copies_.Erase(lane);
      }
    });
  }

  LatticeCells cells_;
  CellCopies copies_;
  CornerBlend corners_;
  std::optional<CubicBlend> cubic_;
  std::optional<SteepnessSearch> steepness_;
  alignas(64) LaneValues start_spread_;
  alignas(64) LaneValues roughness_;
  alignas(64) LaneVectors start_scale_;
  alignas(64) LaneVectors start_cell_;
  State& state_;
  const KernelSetup& setup_;
  const Lattice& lattice_;
  const FrameLayout& layout_;
  Lanes& lanes_;
  LaneMask steep_ = 0;
  LaneMask by_shore_ = 0;  // A stage of this step has been in a cell with a dry corner.
  size_t end_;             // Past the last occupied lane.
  bool is_layered_ = state_.geometry.is_layered();
  bool hides_cells_ = state_.hides_cells && layout_.hidden_at != 0;
  bool keeps_copies_ = setup_.step_size > 0 || setup_.step_cells < 1 || hides_cells_;
};

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
