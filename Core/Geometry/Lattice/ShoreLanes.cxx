#include "Core/Geometry/Lattice/ShoreLanes.h"

#include "Core/Geometry/Layered/Columns.h"

namespace sluice {

void SampleShore(const ShoreProbe& probe, int stage, Lanes& lanes, int lane) {
  const FrameLayout& layout = probe.layout;
  const auto [frame, later] = probe.frames;
  ShoreCell cell{DryCornersOf(layout, frame, later, probe.cell, 0)};
  if (IsOnLand(cell.dry, probe.weights)) return;
  for (int corner = 0; corner < 8; ++corner) {
    const int64_t offset = layout.OffsetOf(probe.cell) + layout.CornerOffset(corner);
    cell.velocities[0][corner] = layout.VelocityAt(frame + offset);
    cell.velocities[1][corner] = layout.VelocityAt((later != nullptr ? later : frame) + offset);
  }
  const auto [u, v, w] = cell.VelocityAt(probe.weights, probe.time_weight);
  lanes.velocity[stage][lane] = {u, v, w, 0};
  if (stage > 0) return;
  const Vec3 peak = cell.Peak();
  lanes.peak[lane] = {peak[0], peak[1], peak[2], 0};
}

}  // namespace sluice
