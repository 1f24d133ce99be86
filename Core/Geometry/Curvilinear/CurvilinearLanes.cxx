#include "Core/Geometry/Curvilinear/CurvilinearLanes.h"

namespace sluice {
namespace {

void SetTerms(LaneTerms& to, int lane, const Trilinear& terms) {
  for (int term = 0; term < 8; ++term) Set(to[term], lane, terms[term]);
}

}  // namespace

LaneWalker::LaneWalker(const KernelWork& work, CurvilinearState& state, LaneVectors& position,
                       const LaneValues& time_weight)
    : setup_(work.setup),
      lanes_(work.lanes),
      state_(state),
      cells_(state.cells),
      position_(position),
      time_weight_(time_weight),
      view_(state.geometry.grid(), state.geometry.transform(), setup_.pages, setup_.weight_per_time,
            state.window) {}

// After the first stage, a lane goes on from the cell that it holds, unless it is in a walk. But a
// wall can be placed only by a walk from the step's start.
LaneMask LaneWalker::HoldCells(int stage, LaneMask wanted, LaneMask& missed, KernelReport& report) {
  obstructed_ = 0;
  LaneMask ready = wanted;
  const LaneMask resumed = lanes_.AllResumed();
  const bool is_from_start = stage == 0 || (stage == kEndOfStep && setup_.physics != nullptr);
  ForEachLane(is_from_start ? wanted : wanted & resumed, [&](int lane) {
    Walk& walk = state_.walks[lane];
    const bool is_idle = walk.phase == Walk::Phase::kIdle;
    if (is_idle && is_from_start) walk.cell = lanes_.location[lane];
    const Held held = is_idle && walk.cell.IsInCell() ? Hold(lane, false) : Held::kClosed;
    if (held != Held::kYes) ready &= ~Bit(lane);
    if (held != Held::kMissed) return;
    missed |= Bit(lane);
    report.missed_pages[lane] = view_.missed();
  });
  return ready;
}

LaneMask LaneWalker::WalkOn(int stage, LaneMask strays, KernelReport& report) {
  LaneMask missed = 0;
  ForEachLane(strays, [&](int lane) {
    Walk& walk = state_.walks[lane];
    const Target target = TargetOf(stage, lane);
    if (walk.phase == Walk::Phase::kIdle) walk.Begin(target, state_.geometry.seed_slack());
    if (!Continue(walk, target, view_) ||
        (walk.cell.IsInCell() && Hold(lane, true) == Held::kMissed)) {
      missed |= Bit(lane);
      report.missed_pages[lane] = view_.missed();
      return;
    }
    walk.phase = Walk::Phase::kIdle;
    if (walk.obstacle != Walk::Obstacle::kNone) obstructed_ |= Bit(lane);
    if (stage > 0 || lanes_.location[lane].IsInCell() || !walk.cell.IsInCell()) return;
    Set(position_, lane, target.point + walk.search.shift);
    Set(lanes_.position, lane, At(lanes_.position, lane) + walk.search.shift);
  });
  return missed;
}

LaneWalker::Held LaneWalker::Hold(int lane, bool is_known_open) {
  const Location& cell = state_.walks[lane].cell;
  if (cells_.held[lane] == cell) return Held::kYes;
  const CellAddress address = view_.curvilinear().AddressOf(cell);
  const Frames* frames = view_.Find(address.ref);
  if (frames == nullptr) return Held::kMissed;
  if (!is_known_open && !is_layered_ && view_.DryCorners(address, *frames, 0) == kAllCorners)
    return Held::kClosed;

  const CellState state = view_.StateOf(cell, address, *frames);
  SetTerms(cells_.shape, lane, state.shape.start);
  SetTerms(cells_.flow, lane, state.flow);
  if (state_.grid_moves) SetTerms(cells_.motion, lane, state.shape.motion.value_or(Trilinear()));
  if (setup_.is_blended) SetTerms(cells_.change, lane, state.change);
  for (int own = 0; own < 3; ++own) Set(cells_.gradients[own], lane, state.gradients[own]);
  cells_.stretch[lane] = state.stretch;
  cells_.peak_rate[lane] = state.peak_rate;
  cells_.by_shore &= ~Bit(lane);
  if (state.shore.dry != 0) {
    cells_.by_shore |= Bit(lane);
    cells_.shores[lane] = state.shore;
  }
  cells_.held[lane] = cell;
  cells_.addresses[lane] = address;
  return Held::kYes;
}

Target LaneWalker::TargetOf(int stage, int lane) const {
  const Vec3 point = At(position_, lane);
  const double elapsed = lanes_.age[lane] - lanes_.age_at_start[lane];
  const double start_weight = setup_.frozen_weight + elapsed * setup_.weight_per_age;
  return {point,
          time_weight_[lane],
          point - setup_.space->AtOrBelowTopLevel(At(lanes_.position, lane)),
          state_.grid_moves && stage > 0 ? time_weight_[lane] - start_weight : 0,
          stage == kEndOfStep,
          setup_.physics != nullptr};
}

// A particle that slides along a shore must not seem to start on land, so its start is found
// exactly.
LayerTravel LaneWalker::TravelOf(int lane, const Vec3& end) const {
  const Matrix3 gradients = cells_.GradientsOf(lane);
  const Vec3 start = At(lanes_.position, lane);
  if (setup_.physics == nullptr)
    return {Multiply(gradients, At(lanes_.end, lane) - start), gradients};
  Trilinear shape;
  for (int term = 0; term < 8; ++term) shape[term] = At(cells_.shape[term], lane);
  const Vec3 way = end - view_.curvilinear().PlaceIn(shape, start).local;
  return {{way[0], way[1], 0}, gradients};
}

LaneMask LaneWalker::SettleStarts(LaneMask lanes) {
  ForEachLane(lanes, [&](int lane) {
    const Location& cell = state_.walks[lane].cell;
    Location& location = lanes_.location[lane];
    lanes_.peak[lane][0] = cells_.peak_rate[lane];
    if (cell.IsInCell()) {
      // A seed has yet to be found among the layers.
      if (location.IsInCell() || !is_layered_) location = cell;
      return;
    }
    if (!location.IsInCell()) location = cell;
    lanes_.velocity[0][lane] = {kNaN, kNaN, kNaN, kNaN};
    lanes &= ~Bit(lane);
  });
  return lanes;
}

LaneMask LaneWalker::SampleLayers(int stage, LaneMask lanes, const LaneVectors& local,
                                  KernelReport& report) {
  LaneMask missed = 0;
  ForEachLane(lanes, [&](int lane) {
    const CellAddress& address = cells_.addresses[lane];
    const Frames* frames = view_.Find(address.ref);
    if (frames == nullptr) {
      // It goes on as a walk that has arrived, with the obstacle that it met.
      Walk& walk = state_.walks[lane];
      walk.phase = Walk::Phase::kArrived;
      if ((obstructed_ & Bit(lane)) == 0) walk.obstacle = Walk::Obstacle::kNone;
      missed |= Bit(lane);
      report.missed_pages[lane] = address.ref;
      return;
    }
    const Vec3 within = WithinCell(At(local, lane), 1.5);
    const LayerProbe probe{
        state_.geometry.conventions(),
        view_.layout(address.ref.zone),
        {(*frames)[kValuesSlot], (*frames)[kValuesSlot + 1]},
        time_weight_[lane],
        {address.in_page, {within[0] + 0.5, within[1] + 0.5}, position_[2][lane]}};
    if (stage == kEndOfStep)
      return CheckLayers(probe, TravelOf(lane, within), setup_.physics != nullptr, lanes_, lane);
    SampleLayersAt(probe, stage, cells_.held[lane], lanes_, lane);

    // The stepper expects the peak and the fourth value as rates, in cells for a unit of time.
    const Vec3 scale = Scaled(setup_.space->velocity_scale, {cells_.stretch[lane], 1, 1});
    const Matrix3 gradients = cells_.GradientsOf(lane);
    Sample& sample = lanes_.velocity[stage][lane];
    if (stage == 0) {
      const Vec3 peak = Scaled(scale, FirstThree(lanes_.peak[lane]));
      lanes_.peak[lane][0] =
          Norm({Dot(Abs(gradients[0]), peak), Dot(Abs(gradients[1]), peak), peak[2] * sample[3]});
    }
    const Vec3 velocity = Scaled(scale, FirstThree(sample));
    sample[3] =
        std::max(Largest(Abs(Multiply(gradients, velocity))), std::abs(velocity[2]) * sample[3]);
  });
  return missed;
}

void LaneWalker::SampleShores(int stage, LaneMask lanes, const LaneVectors& local) {
  ForEachLane(lanes & cells_.by_shore, [&](int lane) {
    const Vec3 velocity =
        cells_.shores[lane].VelocityAt(WeightsOf(At(local, lane)), time_weight_[lane]);
    const Vec3 scale = Scaled(setup_.space->velocity_scale, {cells_.stretch[lane], 1, 1});
    const double rate = Largest(Abs(Multiply(cells_.GradientsOf(lane), Scaled(scale, velocity))));
    lanes_.velocity[stage][lane] = {velocity[0], velocity[1], velocity[2], rate};
  });
}

// A layered cell's shore depends on the height. Its samples find that, but only a walk goes on into
// another zone.
LaneMask LaneWalker::MayLand(int stage) const {
  if (stage == 0) return 0;
  return is_layered_ && view_.curvilinear().catalog().ZoneCount() > 1 ? ~LaneMask{0}
                                                                      : cells_.by_shore;
}

void LaneWalker::NoteObstacles(LaneMask lanes) {
  ForEachLane(lanes & obstructed_, [&](int lane) {
    const Walk& walk = state_.walks[lane];
    Barrier barrier = walk.barrier;
    barrier.reason = StopReason::kLeftDomain;
    if (walk.obstacle == Walk::Obstacle::kMask)
      std::tie(barrier.reason, barrier.leak) = std::pair(StopReason::kMissingData, kInfinity);
    lanes_.Block(lane, barrier);
  });
}

}  // namespace sluice
