#include "Core/Geometry/Unstructured/ColumnLanes.h"

#include "Core/Geometry/SpaceOf.h"

namespace sluice {

void ColumnLanes::Flatten() {
  heights_ = {position_[2], lanes_.position[2], lanes_.end[2]};
  for (LaneValues* z : {&position_[2], &lanes_.position[2], &lanes_.end[2]})
    z->fill(state_.geometry.place().bounds.low[2]);
  seeds_ = 0;
  ForEachLane(lanes_.occupied,
              [&](int lane) { seeds_ |= lanes_.location[lane].IsInCell() ? 0 : Bit(lane); });
}

LaneMask ColumnLanes::Lift(int stage, LaneMask found, KernelReport& report) {
  std::tie(position_[2], lanes_.position[2], lanes_.end[2]) =
      std::tie(heights_[0], heights_[1], heights_[2]);
  LaneMask missed = 0;
  ForEachLane(found, [&](int lane) {
    const MeshWalk& walk = state_.walks[0][lane];
    if (stage == kEndOfStep) lanes_.layers_per_length[lane] = 0;
    if (!walk.place.IsSet() || (stage == kEndOfStep && walk.is_obstructed)) return;
    const PageRef page{.page = walk.place.page};
    const Frames* frames = state_.window.Find(page);
    if (frames == nullptr) {
      missed |= Bit(lane);
      report.missed_pages[lane] = page;
      return;
    }
    ColumnProbe probe = ProbeAt(lane, *frames, {});
    if (stage == kEndOfStep) return CheckEnd(lane, probe, *frames);
    if (stage > 0 || (seeds_ & Bit(lane)) == 0 || AdmitSeed(lane, probe))
      SampleAt(stage, lane, probe);
  });
  return missed;
}

ColumnProbe ColumnLanes::ProbeAt(int lane, const Frames& frames, const Vec3& nudge) const {
  const MeshWalk& walk = state_.walks[0][lane];
  Vec3 offset = setup_.space->Nearest(At(position_, lane) - walk.simplex.origin.xyz()) + nudge;
  offset[2] = 0;
  return {{frames, state_.scene->sides[0].index->pages[walk.place.page].points,
           state_.geometry.levels(), state_.geometry.HasFloatColumns(), time_weight_[lane]},
          walk.place,
          walk.simplex.At(Vec4(offset))};
}

Vec3 ColumnLanes::NormalBeyond(int lane, const ColumnProbe& probe, const Frames& frames) const {
  const bool is_floor = lanes_.end[2][lane] < probe.floor();
  const auto height = is_floor ? &ColumnProbe::floor : &ColumnProbe::ceiling;
  Vec3 normal{0, 0, 1};
  for (int axis = 0; axis < 2; ++axis) {
    const double nudge = 1e-4 / state_.walks[0][lane].simplex.Span(Vec4(kIdentity[axis]));
    const double slope =
        ((probe.*height)() - (ProbeAt(lane, frames, nudge * kIdentity[axis]).*height)()) / nudge;
    if (std::isfinite(slope)) normal[axis] = slope;
  }
  return (is_floor ? -1 : 1) * probe.per_length() * normal;
}

bool ColumnLanes::IsUnderSurface(const ColumnProbe& probe) const {
  return SurfaceAbove(state_.geometry.conventions(), probe.ceiling(), 0).has_value();
}

double ColumnLanes::Clearance(const ColumnProbe& probe, double height) const {
  return std::min(height - probe.floor(),
                  IsUnderSurface(probe) ? kInfinity : probe.ceiling() - height);
}

// A seed at 0, or less than a layer above the sea's surface, means the surface.
bool ColumnLanes::AdmitSeed(int lane, ColumnProbe& probe) {
  double& height = position_[2][lane];
  probe.Locate(height);
  const double slack =
      kSeedSlackOfSize * std::max(std::abs(probe.floor()), std::abs(probe.ceiling()));
  const bool is_dry = !(probe.floor() < probe.ceiling());
  if (is_dry || Clearance(probe, height) < -slack ||
      height > std::max(probe.ceiling() + 1 / probe.per_length(), 0.0)) {
    lanes_.location[lane] = {is_dry ? Location::kMasked : Location::kOutside};
    lanes_.velocity[0][lane] = {kNaN, kNaN, kNaN, kNaN};
    return false;
  }
  lanes_.position[2][lane] = height = std::clamp(height, probe.floor(), probe.ceiling());
  return true;
}

void ColumnLanes::SampleAt(int stage, int lane, ColumnProbe& probe) {
  const MeshWalk& walk = state_.walks[0][lane];
  const Space& space = *setup_.space;
  const Vec3 scale = Scaled(space.velocity_scale,
                            {space.is_globe ? LongitudeStretch(position_[1][lane]) : 1, 1, 1});
  const auto rate = [&](const Vec3& velocity) {
    const auto [x, y, z] = Scaled(scale, velocity);
    return std::max(walk.cells_per_span * walk.simplex.Span(Vec4(x, y, 0)),
                    std::abs(z) * probe.per_length());
  };
  probe.Locate(position_[2][lane]);
  Vec3 peak{};
  const Vec3 velocity = probe.ValueAt(3, 0, &peak);
  lanes_.velocity[stage][lane] = {velocity[0], velocity[1], velocity[2], rate(velocity)};
  if (stage > 0) return;
  lanes_.layers_per_length[lane] = probe.per_length();
  lanes_.peak[lane] = {std::max(rate(peak), rate({-peak[0], peak[1], 0})), 0, 0,
                       Clearance(probe, position_[2][lane])};
}

void ColumnLanes::CheckEnd(int lane, ColumnProbe& probe, const Frames& frames) {
  double& height = lanes_.end[2][lane];
  if (IsUnderSurface(probe)) height = std::min(height, probe.ceiling());
  probe.Locate(height);
  lanes_.layers_per_length[lane] = probe.per_length();
  const double after = Clearance(probe, height);
  if (std::isnan(probe.ValueAt(3, 0)[0])) {
    lanes_.met_missing_data |= Bit(lane);
  } else if (after < -1e-12 * (probe.ceiling() - probe.floor())) {
    const double before = std::max(lanes_.peak[lane][3], 0.0);
    lanes_.Block(lane, {before / (before - after), (before - after) * probe.per_length(),
                        StopReason::kLeftDomain, NormalBeyond(lane, probe, frames),
                        -after * probe.per_length(), kFacetedLeak});
  }
}

}  // namespace sluice
