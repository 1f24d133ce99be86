#include "Core/Geometry/Unstructured/MeshKernel.h"

namespace sluice {

void MeshKernel::Begin(const KernelSetup& setup) {
  const MeshGeometry& geometry = state_.geometry;
  const PageSet& pages = setup.pages;
  state_.window.LookAt(pages);
  state_.scene = geometry.SceneOf(pages);
  state_.can_predict_pages = geometry.CanPredictPages(pages);
  const MeshScene& scene = *state_.scene;
  state_.sides = static_cast<int>(scene.sides.size());
  const bool may_lack_data =
      scene.has_masked_cells || std::ranges::any_of(pages.time_steps, [&](uint32_t step) {
        return geometry.levels() == 1 && geometry.transform().MayLackValues(step);
      });
  for (int side = 0; side < state_.sides; ++side) {
    state_.terms[side] = {
        .geometry = &geometry,
        .mesh = &scene.sides[side],
        .side = state_.sides == 1 ? -1 : side,
        .moves = scene.moves,
        .is_blended = setup.is_blended && state_.sides == 1,
        .may_lack_data = may_lack_data,
        .wraps = geometry.space().Wraps(),
        .has_float_points = geometry.has_float_points(),
        .has_float_velocity = geometry.levels() == 1 && geometry.HasFloatVelocity(),
        .is_constant_in_cells = geometry.is_constant_in_cells(),
        .dimension = geometry.dimension()};
  }
}

std::shared_ptr<const void> MeshKernel::Park(int lane) const {
  if (state_.sides == 1) return std::make_shared<MeshWalk>(state_.walks[0][lane]);
  const auto both = std::make_shared<std::array<MeshWalk, 2>>(
      std::array{state_.walks[0][lane], state_.walks[1][lane]});
  return {both, both->data()};
}

void MeshKernel::Enter(int lane, const void* parked) {
  for (int side = 0; side < state_.sides; ++side) {
    MeshWalk& walk = state_.walks[side][lane];
    if (parked != nullptr) {
      walk = static_cast<const MeshWalk*>(parked)[side];
      continue;
    }
    walk.MoveTo({}, -1);
    walk.phase = MeshWalk::Phase::kIdle;
    walk.is_placed = false;
  }
}

std::optional<LocalMotion> MeshKernel::LocalMotionOf(const Lanes& lanes, int lane,
                                                     std::optional<Vec3> velocity) const {
  if (!state_.can_predict_pages || !lanes.location[lane].IsInCell()) return std::nullopt;
  return LocalMotion{kMeshZone, At(lanes.position, lane), velocity};
}

}  // namespace sluice
