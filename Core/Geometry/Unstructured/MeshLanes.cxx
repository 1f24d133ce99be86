#include "Core/Geometry/Unstructured/MeshLanes.h"

namespace sluice {

MeshLanes::MeshLanes(const KernelWork& work, MeshState& state, LaneVectors& position,
                     const LaneValues& time_weight)
    : setup_(work.setup),
      lanes_(work.lanes),
      state_(state),
      position_(position),
      time_weight_(time_weight),
      views_{MeshView(state.terms[0], state.window), MeshView(state.terms[1], state.window)},
      places_(work.setup.pages),
      sides_(state.sides),
      is_plain_(state.sides == 1 && !state.terms[0].moves),
      needs_rates_(work.setup.step_size == 0 || state.terms[0].may_lack_data),
      finds_masks_(work.setup.physics != nullptr && state.terms[0].may_lack_data) {
  NoteReady(lanes_.occupied);
}

LaneMask MeshLanes::FindStarts(LaneMask lanes, KernelReport& report) {
  LaneMask missed = 0;
  for (int side = 0; side < sides_; ++side) {
    ForEachLane(lanes & ~missed, [&](int lane) {
      MeshWalk& walk = WalkOf(side, lane);
      const double weight = time_weight_[lane];
      chords_[lane] = {PointOf(lane), PointOf(lane), weight, weight};
      if (walk.phase != MeshWalk::Phase::kIdle) return;
      walk.BeginAt(places_.Unpack(lanes_.location[lane], side), At(position_, lane), weight,
                   views_[side]);
    });
    missed |= FinishWalks(side, lanes & ~missed, report);
  }
  ForEachLane(lanes & ~missed, [&](int lane) { KeepStart(lane); });
  return missed;
}

void MeshLanes::KeepStart(int lane) {
  Location& location = lanes_.location[lane];
  Vec3 point = At(position_, lane);
  const MeshWalk& first = WalkOf(WalkOf(0, lane).place.IsSet() ? 0 : sides_ - 1, lane);
  if (!location.IsInCell() && first.place.IsSet()) {
    point = point + first.search.move;
    Set(position_, lane, point);
    Set(lanes_.position, lane, point);
  }
  for (int side = 0; side < sides_; ++side) {
    MeshWalk& walk = WalkOf(side, lane);
    walk.phase = MeshWalk::Phase::kIdle;
    walk.is_placed = walk.place.IsSet();
    walk.met_missing_data = false;
    walk.start = walk.place;
    walk.last = Vec4(point);
    walk.last_weight = walk.start_weight = time_weight_[lane];
  }
  location = first.place.IsSet() ? LocationOf(lane) : Location{Location::kOutside};
}

// Between two meshes, each that has the point counts. If neither has, values go on from the last
// simplex, by at most a few times its size.
Sample MeshLanes::SampleOf(int lane) const {
  constexpr double kFarthest = 3;
  const bool is_inside = WalkOf(0, lane).IsInside() || WalkOf(sides_ - 1, lane).IsInside();
  std::optional<Sample> blend;
  for (int side = 0; side < sides_; ++side) {
    const MeshWalk& walk = WalkOf(side, lane);
    if (is_inside ? !walk.IsInside() : !walk.place.IsSet()) continue;
    Vec4 at = walk.simplex.At(views_[side].OffsetOf(PointOf(lane), walk.simplex));
    if (const double least = Least(at); least < -kFarthest) {
      const double middle = 1.0 / (views_[side].terms.dimension + 1);
      at = Vec4(middle + (at.raw - middle) * (kFarthest / -least));
    }
    const Sample own = SampleIn(walk, lane, at);
    if (sides_ == 1) return own;
    const Sample first = blend.value_or(own);
    const Vec3 velocity =
        FirstThree(first) + time_weight_[lane] * (FirstThree(own) - FirstThree(first));
    blend = {velocity[0], velocity[1], velocity[2], std::max(first[3], own[3])};
  }
  return blend.value_or(Sample{kNaN, kNaN, kNaN, kNaN});
}

// A particle goes on while either mesh has it, but must be in the second when its time comes.
void MeshLanes::FinishStep(int lane) {
  const MeshWalk& first = WalkOf(0, lane);
  const MeshWalk& last = WalkOf(sides_ - 1, lane);
  if (first.met_missing_data || last.met_missing_data) {
    const Barrier& mask = (first.met_missing_data ? first : last).wall;
    if (finds_masks_ && mask.normal != Vec3{}) return lanes_.Block(lane, mask);
    lanes_.met_missing_data |= Bit(lane);
    if (finds_masks_) return;
  }
  const MeshWalk& inside = first.IsInside() ? first : last;
  if (!inside.IsInside()) {
    const bool is_first =
        !last.place.IsSet() || (first.place.IsSet() && first.fraction > last.fraction);
    const MeshWalk& walk = is_first ? first : last;
    return lanes_.Block(lane, {std::min(walk.fraction, 1.0), walk.chord_cells,
                               StopReason::kLeftDomain, walk.wall.normal, walk.wall.beyond,
                               kFacetedLeak, walk.wall.retreat, walk.wall.depth});
  }
  if (!last.IsInside() && time_weight_[lane] > 1 - 1e-12)
    lanes_.Block(lane, {1, 0, StopReason::kLeftDomain});
  if (views_[0].terms.dimension == 3) return;
  const Vec4 end(At(lanes_.end, lane));
  const Vec4& normal = inside.simplex.normal;
  Set(lanes_.end, lane,
      (end - Dot(normal, views_[0].OffsetOf(end, inside.simplex)) * normal).xyz());
}

void MeshLanes::Conclude(LaneMask accepted, LaneMask rejected) {
  ForEachLane(accepted, [&](int lane) {
    for (int side = 0; side < sides_; ++side) {
      if (WalkOf(side, lane).is_obstructed) WalkOf(side, lane).MoveTo({}, -1);
    }
    lanes_.location[lane] = LocationOf(lane);
  });
  ForEachLane(rejected, [&](int lane) {
    lanes_.end_location[lane] = LocationOf(lane);
    WalkOf(0, lane).is_placed = false;
  });
  ready_ &= ~rejected;
}

double MeshLanes::InCells(int lane, Vec3 move) const {
  if (setup_.space->is_globe) move[0] *= LongitudeStretch(lanes_.position[1][lane]);
  double cells = 0;
  for (int side = 0; side < sides_; ++side) {
    const MeshWalk& walk = WalkOf(side, lane);
    if (walk.has_simplex)
      cells = std::max(walk.cells_per_span * walk.simplex.Span(Vec4(move)), cells);
  }
  return cells;
}

}  // namespace sluice
