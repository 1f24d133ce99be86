// The part of the staggered kernel that turns a batch of positions into velocities.
#if defined(SLUICE_KERNEL_STAGGERED_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_STAGGERED_INL_H
#undef SLUICE_KERNEL_STAGGERED_INL_H
#else
#define SLUICE_KERNEL_STAGGERED_INL_H
#endif

#include "Core/Geometry/Staggered/StaggeredLanes.h"
#include "Core/Kernel/Vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

// Fluxes are interpolated in a cell's own coordinates, and divided by the volume there (Delandmeter
// and van Sebille, 2019). The velocity then jumps at faces. So an automatic step ends just past the
// first face on its way, and all its stages are taken in the cell where it starts.
class StaggeredSampler {
 public:
  using State = StaggeredState;
  static constexpr bool kLooksAhead = false;
  static constexpr bool kTakesLongSteps = false;

  alignas(64) LaneVectors position;
  alignas(64) LaneValues time_weight{};

  StaggeredSampler(const KernelWork& work, State& state)
      : walker_(work, state, position, time_weight),
        setup_(work.setup),
        space_(*work.setup.space),
        lanes_(work.lanes),
        state_(state),
        cells_(state.columns),
        end_(std::bit_width(work.lanes.occupied)) {}

  HWY_NOINLINE LaneMask Evaluate(int stage, LaneMask wanted, KernelReport& report) {
    LaneMask lost = 0;
    const LaneMask missed = Locate(stage, wanted, lost, report);
    const LaneMask found = wanted & ~missed & ~lost;
    for (size_t at = 0; at < end_; at += Width())
      Put(space_.is_globe ? CosOfLatitude(Get(position[1], at)) : All(1), area_scale_, at);
    ForEachLane(found & cells_.polar, [&](int lane) {
      area_scale_[lane] = FootprintOf(lane).AreaScaleAt(position[1][lane]);
    });
    for (size_t at = 0; at < end_; at += Width()) {
      if (AnyAt(found, at)) Interpolate(stage, MaskOf(found, at), at);
    }
    ForEachLane(found & cells_.polar, [&](int lane) {
      Sample& sample = lanes_.velocity[stage][lane];
      std::ranges::copy(FootprintOf(lane).OnGround({sample[0] / area_scale_[lane], sample[1]},
                                                   {position[0][lane], position[1][lane]}),
                        sample.begin());
    });
    return missed;
  }

  LaneMask Check(LaneMask wanted, KernelReport& report) {
    LaneMask lost = 0;
    return Locate(kEndOfStep, wanted, lost, report);
  }
  void Conclude(LaneMask accepted, LaneMask rejected) { walker_.Conclude(accepted, rejected); }

  // Samples carry their own rates, so that a parked particle keeps them.
  static HWY_INLINE void KeepScale(Values, size_t) {}
  static HWY_INLINE Values CellsPerTime(Values, Values, Values, Values extra, size_t) {
    return extra;
  }
  [[nodiscard]] HWY_INLINE Values PeakRate(size_t at) const {
    Values peak;
    Values unused;
    hn::LoadInterleaved4(Across(), lanes_.peak[at].data(), peak, unused, unused, unused);
    return peak;
  }
  // In the cell where the step ends.
  [[nodiscard]] HWY_INLINE Values InCells(Values x, Values y, Values z, size_t at) const {
    return hn::Max(hn::Max(hn::Abs(x), hn::Abs(y)) * Get(cells_.cells_per_length, at),
                   hn::Abs(z / Get(cells_.start.thickness[0], at)));
  }

 private:
  using Terms = StaggeredColumns::Terms;

  // An automatic step aims this many cells past a face.
  static constexpr double kPastFace = 1e-4;
  // Water that is pushed into a level from both sides must not make the steps crawl.
  static constexpr double kLeastCells = 0.025;

  // A bilinear function at a point, and its derivatives there.
  struct Sloped {
    Values value;
    Values along_x;
    Values along_y;
  };

  [[nodiscard]] const Footprint& FootprintOf(int lane) const {
    return state_.held[lane].cell.footprint;
  }

  HWY_INLINE LaneMask Locate(int stage, LaneMask wanted, LaneMask& lost, KernelReport& report) {
    LaneMask missed = 0;
    const LaneMask ready = walker_.HoldCells(stage, wanted, missed, report);
    const LaneMask placed = Solve(ready);
    const bool stays = is_automatic_ && stage > 0 && stage < kEndOfStep;
    const LaneMask strays = wanted & ~missed & ~(ready & (stays ? ready : placed));
    if (strays == 0) return missed;
    missed |= walker_.WalkOn(stage, strays, lost, report);
    if (stage < kEndOfStep) Solve(strays & ~missed & ~lost);
    return missed;
  }

  [[nodiscard]] HWY_INLINE Sloped ValueAt(const Terms& start, const Terms& change, Values x,
                                          Values y, size_t at) const {
    const Values weight = Get(time_weight, at);
    const auto term = [&](int n) HWY_ATTR {
      return hn::MulAdd(weight, Get(change[n], at), Get(start[n], at));
    };
    const Values along_x = hn::MulAdd(y, term(3), term(1));
    return {hn::MulAdd(x, along_x, hn::MulAdd(y, term(2), term(0))), along_x,
            hn::MulAdd(x, term(3), term(2))};
  }

  // Finds the lanes' local coordinates: see Footprint::LocalOf. Returns the lanes that are in the
  // cells that they hold.
  HWY_NOINLINE LaneMask Solve(LaneMask lanes) {
    const Vec2 period = space_.is_globe ? Vec2{360, 0} : Vec2{space_.period[0], space_.period[1]};
    for (size_t at = 0; at < end_; at += Width()) {
      for (const int axis : {0, 1}) {
        Put(Nearest(Get(position[axis], at) - Get(cells_.centre[axis], at), period[axis]),
            offset_[axis], at);
      }
    }
    ForEachLane(lanes & cells_.polar, [&](int lane) {
      const Vec2 offset = FootprintOf(lane).OffsetOf({position[0][lane], position[1][lane]});
      for (const int axis : {0, 1}) offset_[axis][lane] = offset[axis];
    });
    LaneMask inside = 0;
    for (size_t at = 0; at < end_; at += Width()) {
      if (AnyAt(lanes, at)) inside |= BitsOf(Invert(MaskOf(lanes, at), at), at);
    }
    return inside;
  }

  HWY_INLINE Mask Invert(Mask wanted, size_t at) {
    const auto cross = [&](const StaggeredColumns::Pair& a,
                           const StaggeredColumns::Pair& b) HWY_ATTR {
      return hn::NegMulAdd(Get(a[1], at), Get(b[0], at), Get(a[0], at) * Get(b[1], at));
    };
    const Values area = Get(cells_.area, at);
    const Values first = cross(offset_, cells_.along_y);
    Values skew = cross(offset_, cells_.twist);
    const Values squared = hn::MulAdd(All(4) * cross(cells_.along_x, cells_.twist), first,
                                      (area - skew) * (area - skew));
    const Mask is_regular = squared > All(0);
    skew = hn::IfThenElseZero(is_regular, skew);
    const Values jacobian = hn::IfThenElse(is_regular, hn::CopySign(hn::Sqrt(squared), area), area);
    const Values x = All(2) * first / (area - skew + jacobian);
    const Values y = All(2) * cross(cells_.along_x, offset_) / (area + skew + jacobian);
    PutIf(wanted, x, local_[0], at);
    PutIf(wanted, y, local_[1], at);
    const Values limit = All(0.5 + kCellSlack / 2);
    const Mask inside = hn::And(is_regular, hn::And(hn::Abs(x) <= limit, hn::Abs(y) <= limit));
    if (is_flat_) return inside;
    const Values floor = ValueAt(cells_.start.floor, cells_.change.floor, x, y, at).value;
    const Values thick = ValueAt(cells_.start.thickness, cells_.change.thickness, x, y, at).value;
    const Values from_middle = hn::MulAdd(All(-0.5), thick, Get(position[2], at) - floor);
    return hn::And(inside, hn::Abs(from_middle) <= limit * hn::Abs(thick));
  }

  // One over the time to just past the face ahead, where the rate changes by `slope` across the
  // cell.
  [[nodiscard]] HWY_INLINE Values LeavingRate(Values local, Values rate, Values slope,
                                              size_t at) const {
    const Values direction = Get(lanes_.direction, at);
    const Values ahead = hn::IfThenElse(direction * rate < All(0), hn::Neg(local), local);
    const Values way = hn::Abs(All(0.5) - ahead) + All(kPastFace);
    const Values steady = hn::Abs(rate) / way;
    const Values growth = hn::Min(direction * slope / steady, All(1));
    const Values factor = hn::MulAdd(growth, hn::MulAdd(growth, All(-1.0 / 12), All(0.5)), All(1));
    return hn::IfThenElseZero(hn::And(steady > All(0), growth > All(-1)), steady * factor);
  }

  // Beyond a wall or an edge, values go on from the last cell, by at most half a cell.
  HWY_INLINE void Interpolate(int stage, Mask wanted, size_t at) {
    const Values x = Bound(Get(local_[0], at), All(-1), All(1));
    const Values y = Bound(Get(local_[1], at), All(-1), All(1));
    const auto edge = [&](const StaggeredColumns::Pair& along, Values other, int axis) HWY_ATTR {
      return hn::MulAdd(other, Get(cells_.twist[axis], at), Get(along[axis], at));
    };
    const std::array dx{edge(cells_.along_x, y, 0), edge(cells_.along_x, y, 1)};
    const std::array dy{edge(cells_.along_y, x, 0), edge(cells_.along_y, x, 1)};
    const auto& [start, change] = std::tie(cells_.start, cells_.change);
    const Sloped thick = is_flat_ ? Sloped{All(1), All(0), All(0)}
                                  : ValueAt(start.thickness, change.thickness, x, y, at);
    const Values per_volume =
        All(1) /
        hn::Max(hn::Abs(hn::NegMulAdd(dx[1], dy[0], dx[0] * dy[1]) * thick.value),
                hn::Abs(All(1e-3) * Get(cells_.area, at) * Get(start.thickness[0], at))) /
        Get(area_scale_, at);
    const Sloped first = ValueAt(start.fluxes[0], change.fluxes[0], x, y, at);
    const Sloped second = ValueAt(start.fluxes[1], change.fluxes[1], x, y, at);
    const Values east =
        hn::MulAdd(dx[0], first.value, dy[0] * second.value) * per_volume * Get(area_scale_, at);
    const Values north = hn::MulAdd(dx[1], first.value, dy[1] * second.value) * per_volume;
    const Values to_rate = per_volume * All(space_.velocity_scale[0]);
    const std::array rates{first.value * to_rate, second.value * to_rate};
    const bool plans_step = stage == 0 && is_automatic_;
    Rise rise{All(0), All(0), All(0), All(0)};
    if (!is_flat_) rise = RiseAt({x, y}, rates, thick, plans_step, at);
    Store(wanted, {east, north, rise.velocity, LargestSize(rates[0], rates[1], rise.rate)},
          lanes_.velocity[stage][at]);
    if (!plans_step) return;
    const Values flow = Get(cells_.peak_flow, at) * All(space_.velocity_scale[0]);
    const Values peak = hn::Sqrt(hn::MulAdd(flow, flow, rise.peak * rise.peak));
    const Values share = All(setup_.step_cells);
    const Values sideways = hn::Max(LeavingRate(x, rates[0], first.along_x * to_rate, at),
                                    LeavingRate(y, rates[1], second.along_y * to_rate, at));
    const Values upward = share * hn::Min(rise.leaving, peak * All(1 / kLeastCells));
    Store(wanted, {hn::Max(peak, hn::Max(share * sideways, upward)), All(0), All(0), All(0)},
          lanes_.peak[at]);
  }

  struct Rise {
    Values velocity;  // Along z, as it is stored.
    Values rate;      // These three are in layers for a unit of time.
    Values peak;
    Values leaving;
  };

  // A level that slopes or moves rises under a particle that keeps to it.
  [[nodiscard]] HWY_INLINE Rise RiseAt(const std::array<Values, 2>& local,
                                       const std::array<Values, 2>& rates, const Sloped& thick,
                                       bool plans_step, size_t at) const {
    const Values x = local[0];
    const Values y = local[1];
    const auto& [start, change] = std::tie(cells_.start, cells_.change);
    const Sloped floor = ValueAt(start.floor, change.floor, x, y, at);
    const auto rise_of = [&](const Sloped& height, const Terms& t) HWY_ATTR {
      const Values lifted = hn::MulAdd(y, hn::MulAdd(x, Get(t[3], at), Get(t[2], at)),
                                       hn::MulAdd(x, Get(t[1], at), Get(t[0], at))) *
                            All(weight_per_time_);
      return hn::MulAdd(height.along_x, rates[0], hn::MulAdd(height.along_y, rates[1], lifted));
    };
    const Values of_floor = rise_of(floor, change.floor);
    const std::array of_levels{of_floor, of_floor + rise_of(thick, change.thickness)};
    const Values scale = All(space_.velocity_scale[2]);
    std::array<Values, 2> rising;
    for (const int level : {0, 1}) {
      const Values given = hn::MulAdd(Get(time_weight, at), Get(change.vertical[level], at),
                                      Get(start.vertical[level], at));
      rising[level] = hn::MulAdd(Get(cells_.carries[level], at), of_levels[level], given * scale);
    }
    const Values per_height = All(1) / thick.value;
    const Values up = Bound((Get(position[2], at) - floor.value) * per_height, All(-1), All(2));
    const Values lower = (rising[0] - of_levels[0]) * per_height;
    const Values upper = (rising[1] - of_levels[1]) * per_height;
    Rise rise{hn::MulAdd(up, rising[1] - rising[0], rising[0]) * All(1 / space_.velocity_scale[2]),
              hn::MulAdd(up, upper - lower, lower), All(0), All(0)};
    if (!plans_step) return rise;
    const Values to_come =
        hn::Max(hn::Abs(Get(change.vertical[0], at)), hn::Abs(Get(change.vertical[1], at)));
    rise.peak =
        hn::MulAdd(to_come * scale, hn::Abs(per_height), hn::Max(hn::Abs(lower), hn::Abs(upper)));
    rise.leaving = LeavingRate(up - All(0.5), rise.rate, upper - lower, at);
    return rise;
  }

  // Into the samples of one vector of lanes, which start at `first`.
  static HWY_INLINE void Store(Mask wanted, const std::array<Values, 4>& values, Sample& first) {
    std::array<Values, 4> old;
    hn::LoadInterleaved4(Across(), first.data(), old[0], old[1], old[2], old[3]);
    hn::StoreInterleaved4(hn::IfThenElse(wanted, values[0], old[0]),
                          hn::IfThenElse(wanted, values[1], old[1]),
                          hn::IfThenElse(wanted, values[2], old[2]),
                          hn::IfThenElse(wanted, values[3], old[3]), Across(), first.data());
  }

  alignas(64) StaggeredColumns::Pair offset_{};
  alignas(64) StaggeredColumns::Pair local_{};
  alignas(64) LaneValues area_scale_{};
  StaggeredLanes walker_;
  const KernelSetup& setup_;
  const Space space_;
  Lanes& lanes_;
  const State& state_;
  const StaggeredColumns& cells_;
  size_t end_;  // Past the last occupied lane.
  double weight_per_time_ = setup_.weight_per_time;
  bool is_flat_ = state_.geometry.is_flat();
  bool is_automatic_ = setup_.step_size == 0;
};

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
