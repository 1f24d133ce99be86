#include "Core/Geometry/Curvilinear/CurvilinearKernel.h"

namespace sluice {

void CurvilinearKernel::Begin(const KernelSetup& setup) {
  const PageSet& pages = setup.pages;
  state_.window.LookAt(pages);
  state_.cells.held = {};
  const auto filed_at = &ZoneOutline::points_step;
  state_.grid_moves =
      pages.points && !std::ranges::equal(pages.facts[0]->outlines, pages.facts[1]->outlines, {},
                                          filed_at, filed_at);
}

void CurvilinearKernel::Enter(int lane, const void* parked) {
  if (parked != nullptr) {
    state_.walks[lane] = *static_cast<const Walk*>(parked);
  } else {
    state_.walks[lane].phase = Walk::Phase::kIdle;
  }
}

std::optional<LocalMotion> CurvilinearKernel::LocalMotionOf(const Lanes& lanes, int lane,
                                                            std::optional<Vec3> velocity) const {
  const Location& location = lanes.location[lane];
  if (!location.IsInCell()) return std::nullopt;
  LocalMotion motion{static_cast<uint32_t>(location.zone)};
  for (int axis = 0; axis < 3; ++axis) motion.position[axis] = location.cell[axis] + 0.5;
  if (!velocity || state_.cells.held[lane].zone != location.zone) return motion;
  const Vec3 in_cell = Multiply(state_.cells.GradientsOf(lane), *velocity);
  Vec3& along_indices = motion.velocity.emplace();
  for (int own = 0; own < 3; ++own)
    along_indices[state_.geometry.grid().part(motion.zone).axes[own]] = in_cell[own];
  return motion;
}

}  // namespace sluice
