#include "Core/Geometry/Staggered/StaggeredKernel.h"

namespace sluice {

void StaggeredColumns::Set(int lane, const HeldCell& held) {
  const auto set = [lane](auto& to, const auto& from) {
    for (size_t at = 0; at < from.size(); ++at) to[at][lane] = from[at];
  };
  const auto set_state = [&](State& to, const StaggeredCell::State& from) {
    for (const int axis : {0, 1}) set(to.fluxes[axis], from.fluxes[axis]);
    set(to.vertical, from.vertical);
    set(to.floor, from.floor);
    set(to.thickness, from.thickness);
  };
  const StaggeredCell& cell = held.cell;
  set(centre, cell.footprint.centre);
  set(along_x, cell.footprint.along_x);
  set(along_y, cell.footprint.along_y);
  set(twist, cell.footprint.twist);
  area[lane] = cell.footprint.area;
  set_state(start, cell.start);
  set_state(change, cell.change);
  set(carries, cell.carries);
  peak_flow[lane] = cell.peak_flow;
  cells_per_length[lane] = cell.cells_per_length;
  locations[lane] = held.location;
  polar = cell.footprint.pole != 0 ? polar | Bit(lane) : polar & ~Bit(lane);
}

void StaggeredKernel::Begin(const KernelSetup& setup) {
  state_.window.LookAt(setup.pages);
  state_.columns.locations = {};
  for (HeldCell& held : state_.held) held.location = {};
}

void StaggeredKernel::Enter(int lane, const void* parked) {
  if (parked != nullptr) {
    state_.walks[lane] = *static_cast<const StaggeredWalk*>(parked);
  } else {
    state_.walks[lane].phase = StaggeredWalk::Phase::kIdle;
  }
}

std::optional<LocalMotion> StaggeredKernel::LocalMotionOf(const Lanes& lanes, int lane,
                                                          std::optional<Vec3> velocity) const {
  const Location& location = lanes.location[lane];
  if (!location.IsInCell()) return std::nullopt;
  LocalMotion motion;
  for (int axis = 0; axis < 3; ++axis) motion.position[axis] = location.cell[axis] + 0.5;
  const HeldCell& held = state_.held[lane];
  const Footprint& footprint = held.cell.footprint;
  if (!velocity || !held.location.IsInCell() || footprint.pole != 0) return motion;
  const Vec2 across{(*velocity)[0], (*velocity)[1]};
  motion.velocity = Vec3{Cross(across, footprint.along_y) / footprint.area,
                         Cross(footprint.along_x, across) / footprint.area, 0};
  return motion;
}

}  // namespace sluice
