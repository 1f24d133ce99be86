#include "Core/Geometry/Staggered/StaggeredLanes.h"

namespace sluice {

bool StaggeredLanes::Hold(int lane) {
  const Location& cell = state_.walks[lane].cell;
  if (!state_.held[lane].Hold(cell, view_)) return false;
  if (state_.columns.locations[lane] != cell) state_.columns.Set(lane, state_.held[lane]);
  return true;
}

// After the first stage, a lane goes on from the cell that it holds, unless it is in a walk.
LaneMask StaggeredLanes::HoldCells(int stage, LaneMask wanted, LaneMask& missed,
                                   KernelReport& report) {
  const LaneMask resumed = lanes_.AllResumed();
  if (stage == 0) moved_ = resumed;
  LaneMask ready = wanted;
  ForEachLane(wanted & (stage == 0 ? ~settled_ : resumed), [&](int lane) {
    StaggeredWalk& walk = state_.walks[lane];
    const bool is_idle = walk.phase == StaggeredWalk::Phase::kIdle;
    if (is_idle && stage == 0) walk.cell = lanes_.location[lane];
    if (is_idle && walk.cell.IsInCell()) {
      if (!Hold(lane)) {
        missed |= Bit(lane);
        report.missed_pages[lane] = view_.missed;
      } else if (state_.held[lane].cell.has_data) {
        return;
      }
    }
    ready &= ~Bit(lane);
  });
  return ready;
}

StaggeredWay StaggeredLanes::WayOf(int stage, int lane) const {
  const Vec3 point = At(position_, lane);
  if (stage == 0) return {point, point, time_weight_[lane], time_weight_[lane]};
  const double elapsed = lanes_.age[lane] - lanes_.age_at_start[lane];
  return {At(lanes_.position, lane), point,
          setup_.is_blended ? setup_.frozen_weight + elapsed * setup_.weight_per_age : 0,
          time_weight_[lane], stage == kEndOfStep && setup_.physics != nullptr};
}

// The end of a step is walked to from its start, as the stages may have gone another way round.
LaneMask StaggeredLanes::WalkOn(int stage, LaneMask strays, LaneMask& lost, KernelReport& report) {
  LaneMask missed = 0;
  moved_ |= strays;
  ForEachLane(strays, [&](int lane) {
    StaggeredWalk& walk = state_.walks[lane];
    if (walk.phase == StaggeredWalk::Phase::kIdle) {
      if (stage == kEndOfStep) walk.cell = lanes_.location[lane];
      walk.Begin(At(position_, lane));
    }
    if (!Continue(walk, WayOf(stage, lane), state_.held[lane], view_) ||
        (walk.cell.IsInCell() && !Hold(lane))) {
      missed |= Bit(lane);
      report.missed_pages[lane] = view_.missed;
      return;
    }
    walk.phase = StaggeredWalk::Phase::kIdle;
    if (stage == kEndOfStep) SettleEnd(lane);
    if (stage == 0 && !SettleStart(lane)) lost |= Bit(lane);
  });
  return missed;
}

// A particle that has stopped at an obstacle may be a hair beyond it.
bool StaggeredLanes::SettleStart(int lane) {
  const StaggeredWalk& walk = state_.walks[lane];
  Location& location = lanes_.location[lane];
  if (!walk.cell.IsInCell()) {
    location = {walk.obstacle == StopReason::kMissingData ? Location::kMasked : Location::kOutside};
  } else if (state_.held[lane].cell.has_data) {
    location = walk.cell;
    if (walk.walls == 0) return true;
    const Vec3 point = TurnedBack(walk, WayOf(0, lane), state_.held[lane].cell, state_.geometry);
    Set(position_, lane, point);
    Set(lanes_.position, lane, point);
    return true;
  }
  lanes_.velocity[0][lane] = {kNaN, kNaN, kNaN, kNaN};
  return false;
}

void StaggeredLanes::SettleEnd(int lane) {
  const StaggeredWalk& walk = state_.walks[lane];
  if (walk.obstacle != StopReason::kNone) {
    lanes_.Block(lane,
                 BarrierOf(walk, WayOf(kEndOfStep, lane), state_.held[lane].cell, state_.geometry));
  } else if (walk.walls != 0) {
    Set(lanes_.end, lane,
        TurnedBack(walk, WayOf(kEndOfStep, lane), state_.held[lane].cell, state_.geometry));
  }
}

void StaggeredLanes::Conclude(LaneMask accepted, LaneMask rejected) {
  ForEachLane(accepted & moved_,
              [&](int lane) { lanes_.location[lane] = state_.walks[lane].cell; });
  ForEachLane(rejected, [&](int lane) { lanes_.end_location[lane] = state_.walks[lane].cell; });
  settled_ = accepted;
}

}  // namespace sluice
