// The part of the curvilinear kernel that turns a batch of positions into velocities.
#if defined(SLUICE_KERNEL_CURVILINEAR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_CURVILINEAR_INL_H
#undef SLUICE_KERNEL_CURVILINEAR_INL_H
#else
#define SLUICE_KERNEL_CURVILINEAR_INL_H
#endif

#include "Core/Geometry/Curvilinear/CurvilinearLanes.h"
#include "Core/Kernel/Vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

HWY_INLINE Vectors Cross(const Vectors& a, const Vectors& b) {
  return {hn::NegMulAdd(a.z, b.y, a.y * b.z), hn::NegMulAdd(a.x, b.z, a.z * b.x),
          hn::NegMulAdd(a.y, b.x, a.x * b.y)};
}
HWY_INLINE Vectors WithinCell(const Vectors& local, double reach) {
  return {Bound(local.x, All(-reach), All(reach)), Bound(local.y, All(-reach), All(reach)),
          Bound(local.z, All(-reach), All(reach))};
}
HWY_INLINE Vectors ValueAt(const LaneTerms& terms, const Vectors& local, size_t at) {
  const Vectors lower = Plus(Plus(Get(terms[0], at), local.x, Get(terms[1], at)), local.y,
                             Plus(Get(terms[2], at), local.x, Get(terms[3], at)));
  const Vectors upper = Plus(Plus(Get(terms[4], at), local.x, Get(terms[5], at)), local.y,
                             Plus(Get(terms[6], at), local.x, Get(terms[7], at)));
  return Plus(lower, local.z, upper);
}

// Each lane keeps a copy of its cell, so while it stays there, finding its local coordinates and
// interpolating run across particles and touch no page. Only a lane that leaves its cell walks.
// The coordinates that are used always come from here, so a sample depends on its cell and its
// position, and not on how the cell was found.
class CurvilinearSampler {
 public:
  using State = CurvilinearState;
  static constexpr bool kLooksAhead = false;
  static constexpr bool kTakesLongSteps = false;

  alignas(64) LaneVectors position;
  alignas(64) LaneValues time_weight{};

  CurvilinearSampler(const KernelWork& work, State& state)
      : walker_(work, state, position, time_weight),
        setup_(work.setup),
        space_(*work.setup.space),
        lanes_(work.lanes),
        state_(state),
        cells_(state.cells),
        end_(std::bit_width(work.lanes.occupied)),
        is_flat_(state.geometry.grid().dimensions() == 2) {}

  // Samples for the `wanted` lanes whose pages are in memory, and returns the others.
  HWY_NOINLINE LaneMask Evaluate(int stage, LaneMask wanted, KernelReport& report) {
    LaneMask missed = Locate(stage, wanted, report);
    const LaneMask found = stage == 0 ? walker_.SettleStarts(wanted & ~missed) : wanted & ~missed;
    if (is_layered_) return missed | walker_.SampleLayers(stage, found, local_, report);
    for (size_t at = 0; at < end_; at += Width()) {
      if (AnyAt(found, at)) Interpolate(MaskOf(found, at), lanes_.velocity[stage].data(), at);
    }
    if (HWY_UNLIKELY((found & cells_.by_shore) != 0)) walker_.SampleShores(stage, found, local_);
    return missed;
  }

  // Walks to the steps' ends. Those on a curved surface are moved onto it.
  LaneMask Check(LaneMask wanted, KernelReport& report) {
    LaneMask missed = Locate(kEndOfStep, wanted, report);
    if (is_layered_) missed |= walker_.SampleLayers(kEndOfStep, wanted & ~missed, local_, report);
    walker_.NoteObstacles(wanted & ~missed);
    for (size_t at = 0; is_flat_ && !is_layered_ && at < end_; at += Width()) {
      Put(Plus(Get(lanes_.end, at), hn::Neg(Get(local_[2], at)), Term(4, at)), lanes_.end, at);
    }
    return missed;
  }

  void Conclude(LaneMask accepted, LaneMask rejected) {
    ForEachLane(accepted, [&](int lane) { lanes_.location[lane] = state_.walks[lane].cell; });
    ForEachLane(rejected, [&](int lane) { lanes_.end_location[lane] = state_.walks[lane].cell; });
  }

  // Samples carry their own rates, so that a parked particle keeps them.
  static HWY_INLINE void KeepScale(Values, size_t) {}
  static HWY_INLINE Values CellsPerTime(Values, Values, Values, Values extra, size_t) {
    return extra;
  }
  [[nodiscard]] HWY_INLINE Values PeakRate(size_t at) const {
    Vectors peak;
    Values extra;
    hn::LoadInterleaved4(Across(), lanes_.peak[at].data(), peak.x, peak.y, peak.z, extra);
    return peak.x;
  }
  // In the cell where the step ends.
  [[nodiscard]] HWY_INLINE Values InCells(Values x, Values y, Values z, size_t at) const {
    const Values across = LargestLocal({x * Get(cells_.stretch, at), y, z}, at);
    return is_layered_ ? hn::Max(across, hn::Abs(z) * Get(lanes_.layers_per_length, at)) : across;
  }

 private:
  HWY_INLINE LaneMask Locate(int stage, LaneMask wanted, KernelReport& report) {
    LaneMask missed = 0;
    const LaneMask ready = walker_.HoldCells(stage, wanted, missed, report);
    const LaneMask strays = wanted & ~missed & ~(ready & Solve(ready) & ~walker_.MayLand(stage));
    if (strays == 0) return missed;
    missed |= walker_.WalkOn(stage, strays, report);
    Solve(strays & ~missed);
    return missed;
  }

  [[nodiscard]] HWY_INLINE Vectors Term(int term, size_t at) const {
    const Vectors start = Get(cells_.shape[term], at);
    return grid_moves_ ? Plus(start, Get(time_weight, at), Get(cells_.motion[term], at)) : start;
  }

  [[nodiscard]] HWY_INLINE Vectors Local(const Vectors& v, size_t at) const {
    return {Dot(Get(cells_.gradients[0], at), v), Dot(Get(cells_.gradients[1], at), v),
            Dot(Get(cells_.gradients[2], at), v)};
  }

  [[nodiscard]] HWY_INLINE Values LargestLocal(const Vectors& v, size_t at) const {
    const Vectors local = Local(v, at);
    return LargestSize(local.x, local.y, local.z);
  }

  // Finds the lanes' local coordinates. Returns the lanes that are surely in the cells that they
  // hold.
  HWY_NOINLINE LaneMask Solve(LaneMask lanes) {
    LaneMask inside = 0;
    for (size_t at = 0; at < end_; at += Width()) {
      if (AnyAt(lanes, at)) inside |= BitsOf(Invert(MaskOf(lanes, at), at), at);
    }
    return inside;
  }

  // See the scalar Invert.
  HWY_INLINE Mask Invert(Mask wanted, size_t at) {
    const std::array<Vectors, 8> shape{Term(0, at), Term(1, at), Term(2, at), Term(3, at),
                                       Term(4, at), Term(5, at), Term(6, at), Term(7, at)};
    const Vectors offset{
        Nearest(Get(position[0], at) - shape[0].x, space_.period[0]),
        Nearest(Get(position[1], at) - shape[0].y, space_.period[1]),
        is_layered_ ? All(0) : Nearest(Get(position[2], at) - shape[0].z, space_.period[2])};
    Vectors from = WithinCell(Local(offset, at), kNewtonReach);
    Vectors local = Get(local_, at);
    Mask active = wanted;
    for (int step = 0; step < kMaxNewtonSteps && !hn::AllFalse(Across(), active); ++step) {
      const Vectors twist = Plus(shape[3], from.z, shape[7]);
      const Vectors along_y = Plus(shape[2], from.z, shape[6]);
      const Vectors dx = Plus(Plus(shape[1], from.z, shape[5]), from.y, twist);
      const Vectors dy = Plus(along_y, from.x, twist);
      const Vectors dz =
          Plus(Plus(shape[4], from.y, shape[6]), from.x, Plus(shape[5], from.y, shape[7]));
      const Vectors rest = Plus(Plus(Plus(offset, hn::Neg(from.x), dx), hn::Neg(from.y), along_y),
                                hn::Neg(from.z), shape[4]);
      const Vectors normal = Cross(dy, dz);
      const Vectors turned = Cross(rest, dx);
      const Values scale = All(1) / Dot(dx, normal);
      const Vectors next =
          Plus(from, scale, {Dot(normal, rest), hn::Neg(Dot(dz, turned)), Dot(dy, turned)});
      local = {hn::IfThenElse(active, next.x, local.x), hn::IfThenElse(active, next.y, local.y),
               hn::IfThenElse(active, next.z, local.z)};
      const Vectors within = WithinCell(next, kNewtonReach);
      active = hn::And(active, LargestSize(within.x - from.x, within.y - from.y,
                                           within.z - from.z) > All(kNewtonLastStep));
      from = within;
    }
    Put(local, local_, at);
    const Values limit = All(0.5 + kCellSlack / 2);
    const Mask inside = hn::And(hn::Abs(local.x) <= limit, hn::Abs(local.y) <= limit);
    return hn::AndNot(active, is_flat_ ? inside : hn::And(inside, hn::Abs(local.z) <= limit));
  }

  // Past an obstacle, values go on from the last cell, by at most a cell.
  HWY_INLINE void Interpolate(Mask wanted, Sample* samples, size_t at) {
    const Vectors local = WithinCell(Get(local_, at), 1.5);
    Vectors velocity = ValueAt(cells_.flow, local, at);
    if (setup_.is_blended)
      velocity = Plus(velocity, Get(time_weight, at), ValueAt(cells_.change, local, at));
    const Vec3& scale = space_.velocity_scale;
    Vectors relative{velocity.x * All(scale[0]) * Get(cells_.stretch, at),
                     velocity.y * All(scale[1]), velocity.z * All(scale[2])};
    if (grid_moves_)
      relative = Plus(relative, All(-setup_.weight_per_time), ValueAt(cells_.motion, local, at));
    Vectors old;
    Values old_rate;
    hn::LoadInterleaved4(Across(), samples[at].data(), old.x, old.y, old.z, old_rate);
    hn::StoreInterleaved4(
        hn::IfThenElse(wanted, velocity.x, old.x), hn::IfThenElse(wanted, velocity.y, old.y),
        hn::IfThenElse(wanted, velocity.z, old.z),
        hn::IfThenElse(wanted, LargestLocal(relative, at), old_rate), Across(), samples[at].data());
  }

  alignas(64) LaneVectors local_{};
  LaneWalker walker_;
  const KernelSetup& setup_;
  const Space space_;
  Lanes& lanes_;
  const State& state_;
  const LaneCells& cells_;
  size_t end_;  // Past the last occupied lane.
  bool is_flat_;
  bool is_layered_ = state_.geometry.is_layered();
  bool grid_moves_ = state_.grid_moves;
};

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
