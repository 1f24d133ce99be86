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
      needs_rates_(work.setup.step_size == 0 || state.terms[0].may_lack_data) {}

inline bool MeshLanes::Stays(int stage, int lane, Barycentric& at) {
  MeshWalk& walk = WalkOf(0, lane);
  if (!is_plain_ || walk.phase != MeshWalk::Phase::kIdle || !walk.is_placed || walk.is_obstructed)
    return false;
  const Vec3 point = At(position_, lane);
  at = walk.simplex.At(views_[0].OffsetOf(point, walk.simplex));
  if (stage == 0) {
    walk.start = walk.place;
    walk.met_missing_data = false;
  } else if (!(Least(at) >= -kSimplexSlack)) {
    return false;
  }
  walk.last = point;
  return true;
}

inline Sample MeshLanes::SampleIn(const MeshWalk& walk, int lane, const Barycentric& at) const {
  Vec3 velocity = Interpolate(walk.flow, at);
  if (views_[0].terms.is_blended)
    velocity = velocity + time_weight_[lane] * Interpolate(walk.change, at);
  double rate = 0;
  if (needs_rates_)
    rate = RateOf(walk, lane, velocity, views_[0].terms.moves ? Interpolate(walk.motion, at) : Vec3{});
  return {velocity[0], velocity[1], velocity[2], rate};
}

LaneMask MeshLanes::Evaluate(int stage, LaneMask wanted, KernelReport& report) {
  LaneMask missed = 0;
  LaneMask strays = 0;
  ForEachLane(wanted, [&](int lane) {
    if (Barycentric at; Stays(stage, lane, at)) {
      lanes_.velocity[stage][lane] = SampleIn(WalkOf(0, lane), lane, at);
    } else {
      strays |= Bit(lane);
    }
  });
  ForEachLane(strays, [&](int lane) {
    if (stage == 0 ? FindStart(lane, report) : WalkOn(stage, lane, report)) {
      lanes_.velocity[stage][lane] = SampleOf(lane);
    } else {
      missed |= Bit(lane);
    }
  });
  if (stage == 0 && setup_.step_size == 0)
    ForEachLane(wanted & ~missed, [&](int lane) { lanes_.peak[lane][0] = PeakRateOf(lane); });
  return missed;
}

LaneMask MeshLanes::Check(LaneMask wanted, KernelReport& report) {
  LaneMask missed = 0;
  ForEachLane(wanted, [&](int lane) {
    if (Barycentric at; Stays(kEndOfStep, lane, at) || WalkOn(kEndOfStep, lane, report)) {
      FinishStep(lane);
    } else {
      missed |= Bit(lane);
    }
  });
  return missed;
}

bool MeshLanes::FindStart(int lane, KernelReport& report) {
  Location& location = lanes_.location[lane];
  Vec3 point = At(position_, lane);
  const double weight = time_weight_[lane];
  for (int side = 0; side < sides_; ++side) {
    MeshWalk& walk = WalkOf(side, lane);
    if (walk.phase == MeshWalk::Phase::kIdle)
      walk.BeginAt(places_.Unpack(location, side), point, weight, views_[side]);
    if (Continue(walk, {point, point, weight, weight}, views_[side])) continue;
    report.missed_pages[lane] = views_[side].missed();
    return false;
  }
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
    walk.last = point;
    walk.last_weight = walk.start_weight = weight;
  }
  location = first.place.IsSet() ? LocationOf(lane) : Location{Location::kOutside};
  return true;
}

// The way by the earlier samples may meet a wall that the step's own chord does not. Only that chord
// can tell, and say where.
bool MeshLanes::WalkOn(int stage, int lane, KernelReport& report) {
  const Vec3 point = At(position_, lane);
  const double weight = time_weight_[lane];
  if (!std::isfinite(point[0] + point[1] + point[2])) return true;
  for (int side = 0; side < sides_; ++side) {
    MeshWalk& walk = WalkOf(side, lane);
    if (walk.phase == MeshWalk::Phase::kIdle) walk.BeginChord(stage == 1 || walk.is_obstructed);
    for (;; walk.BeginChord(true)) {
      const MeshChord chord = walk.is_from_start
                                  ? MeshChord{At(lanes_.position, lane), point, walk.start_weight, weight}
                                  : MeshChord{walk.last, point, walk.last_weight, weight};
      if (!Continue(walk, chord, views_[side])) {
        report.missed_pages[lane] = views_[side].missed();
        return false;
      }
      if (!walk.is_obstructed || walk.is_from_start) break;
    }
  }
  for (int side = 0; side < sides_; ++side) {
    MeshWalk& walk = WalkOf(side, lane);
    walk.phase = MeshWalk::Phase::kIdle;
    walk.last = point;
    walk.last_weight = weight;
  }
  return true;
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
    Barycentric at = walk.simplex.At(views_[side].OffsetOf(At(position_, lane), walk.simplex));
    if (const double least = Least(at); least < -kFarthest) {
      const double middle = 1.0 / (views_[side].terms.dimension + 1);
      for (double& part : at) part = middle + (part - middle) * kFarthest / -least;
    }
    const Sample own = SampleIn(walk, lane, at);
    if (sides_ == 1) return own;
    const Sample first = blend.value_or(own);
    const Vec3 velocity = FirstThree(first) + time_weight_[lane] * (FirstThree(own) - FirstThree(first));
    blend = {velocity[0], velocity[1], velocity[2], std::max(first[3], own[3])};
  }
  return blend.value_or(Sample{kNaN, kNaN, kNaN, kNaN});
}

double MeshLanes::RateOf(const MeshWalk& walk, int lane, Vec3 velocity, const Vec3& motion) const {
  velocity = Scaled(setup_.space->velocity_scale, velocity);
  if (setup_.space->is_globe) velocity[0] *= LongitudeStretch(position_[1][lane]);
  if (views_[0].terms.moves) velocity = velocity - setup_.weight_per_time * motion;
  return walk.cells_per_span * walk.simplex.Span(velocity);
}

double MeshLanes::PeakRateOf(int lane) const {
  const auto at_vertex = [](const AtVertices<Vec3>& terms, int vertex) {
    return vertex == 0 ? terms[0] : terms[0] + terms[vertex];
  };
  double peak = 0;
  for (int side = 0; side < sides_; ++side) {
    const MeshWalk& walk = WalkOf(side, lane);
    for (int vertex = 0; walk.place.IsSet() && vertex <= views_[0].terms.dimension; ++vertex) {
      const Vec3 velocity = at_vertex(walk.flow, vertex);
      const Vec3 motion = at_vertex(walk.motion, vertex);
      peak = std::max(peak, RateOf(walk, lane, velocity, motion));
      if (views_[0].terms.is_blended)
        peak = std::max(peak, RateOf(walk, lane, velocity + at_vertex(walk.change, vertex), motion));
    }
  }
  return peak;
}

// A particle goes on while either mesh has it, but must be in the second when its time comes.
void MeshLanes::FinishStep(int lane) {
  const MeshWalk& first = WalkOf(0, lane);
  const MeshWalk& last = WalkOf(sides_ - 1, lane);
  if (first.met_missing_data || last.met_missing_data) lanes_.met_missing_data |= Bit(lane);
  const MeshWalk& inside = first.IsInside() ? first : last;
  if (!inside.IsInside()) {
    const bool is_first = !last.place.IsSet() || (first.place.IsSet() && first.fraction > last.fraction);
    const MeshWalk& walk = is_first ? first : last;
    return lanes_.Block(lane, {std::min(walk.fraction, 1.0), walk.chord_cells, StopReason::kLeftDomain});
  }
  if (!last.IsInside() && time_weight_[lane] > 1 - 1e-12)
    lanes_.Block(lane, {1, 0, StopReason::kLeftDomain});
  if (views_[0].terms.dimension == 3) return;
  const Vec3 end = At(lanes_.end, lane);
  const Vec3& normal = inside.simplex.normal;
  Set(lanes_.end, lane, end - Dot(normal, views_[0].OffsetOf(end, inside.simplex)) * normal);
}

Location MeshLanes::LocationOf(int lane) const {
  return sides_ == 1 ? places_.Pack(WalkOf(0, lane).place)
                     : places_.Pack(WalkOf(0, lane).place, WalkOf(1, lane).place);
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
}

double MeshLanes::InCells(int lane, Vec3 move) const {
  if (setup_.space->is_globe) move[0] *= LongitudeStretch(lanes_.position[1][lane]);
  double cells = 0;
  for (int side = 0; side < sides_; ++side) {
    const MeshWalk& walk = WalkOf(side, lane);
    if (walk.has_simplex) cells = std::max(walk.cells_per_span * walk.simplex.Span(move), cells);
  }
  return cells;
}

}  // namespace sluice
