#include "Core/Geometry/Curvilinear/CurvilinearView.h"

#include "Core/Geometry/Layered/Columns.h"

namespace sluice {

Bounds CurvilinearView::BoundsAt(uint32_t zone, double time_weight) const {
  const Bounds first = grid_.BoundsAt(*page_set_.facts[0], zone);
  if (page_set_.facts[0] == page_set_.facts[1]) return first;
  return Blend(first, grid_.BoundsAt(*page_set_.facts[1], zone), time_weight);
}

CornerSet CurvilinearView::DryCorners(const CellAddress& address, const Frames& frames,
                                      double height) const {
  const CornerSet by_index = DryCornersOf(layout(address.ref.zone), frames[kValuesSlot],
                                          frames[kValuesSlot + 1], address.in_page, height);
  if (by_index == 0) return 0;
  const auto [first, second, third] = grid_.part(address.ref.zone).axes;
  CornerSet dry = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const int same = (corner & 1) << first | (corner >> 1 & 1) << second | (corner >> 2) << third;
    dry |= (by_index >> same & 1) << corner;
  }
  return dry;
}

CellState CurvilinearView::StateOf(const Location& cell, const CellAddress& address,
                                   const Frames& frames) const {
  CellState state{grid_.ShapeOf(cell, address, frames)};
  const Trilinear middle = state.shape.At(0.5);
  state.gradients = Reciprocal(EdgesOf(middle));
  if (grid_.dimensions() == 2) state.gradients[2] = {};
  if (grid_.space().is_globe) state.stretch = LongitudeStretch(middle[0][1]);
  if (grid_.is_layered()) return state;

  auto& velocities = state.shore.velocities;
  velocities[0] = CornerVelocities(address, frames[kValuesSlot], state.shape.start);
  state.flow = FromCorners(velocities[0]);
  if (frames[kValuesSlot + 1] != nullptr) {
    velocities[1] = CornerVelocities(address, frames[kValuesSlot + 1], state.shape.At(1));
    state.change = FromCorners(velocities[1]);
    for (int term = 0; term < 8; ++term) state.change[term] = state.change[term] - state.flow[term];
  } else {
    velocities[1] = velocities[0];
  }
  if (std::isnan(state.flow[0][0] + state.change[0][0]))
    state.shore.dry = DryCorners(address, frames, 0);
  state.peak_rate = PeakRate(state);
  return state;
}

// In the order of the cell's own axes, and without the component across a flat cell.
std::array<Vec3, 8> CurvilinearView::CornerVelocities(const CellAddress& address,
                                                      const std::byte* frame,
                                                      const Trilinear& shape) const {
  const FrameLayout& in_zone = layout(address.ref.zone);
  const auto [first, second, third] = grid_.part(address.ref.zone).axes;
  const Index3& strides = in_zone.corner_strides;
  const std::byte* lowest = frame + in_zone.OffsetOf(address.in_page);
  std::array<Vec3, 8> corners;
  for (int corner = 0; corner < 8; ++corner) {
    corners[corner] =
        in_zone.VelocityAt(lowest + (corner & 1) * strides[first] +
                           (corner >> 1 & 1) * strides[second] + (corner >> 2) * strides[third]);
  }
  if (grid_.dimensions() == 3) return corners;
  const double length = Norm(shape[4]);
  const Vec3 normal{shape[4][0] / length, shape[4][1] / length, shape[4][2] / length};
  for (Vec3& velocity : corners) velocity = velocity - Dot(velocity, normal) * normal;
  return corners;
}

// Speeds are taken along the cell's own axes, so flow along a thin cell is not slowed by its
// thickness. They are relative to a cell that moves; but one that moves with the flow still turns
// with it, so the way through the world counts too, in the cell's longest side.
double CurvilinearView::PeakRate(const CellState& cell) const {
  const auto velocities = std::span(cell.shore.velocities)
                              .first(page_set_.time_steps[0] == page_set_.time_steps[1] ? 1 : 2);
  const Vec3 scale = Scaled(grid_.space().velocity_scale, {cell.stretch, 1, 1});
  Vec3 peak{};
  double fastest = 0;
  for (int corner = 0; corner < 8; ++corner) {
    if ((cell.shore.dry >> corner & 1) != 0) continue;
    Vec3 own{};
    if (cell.shape.motion) {
      own = weight_per_time_ *
            ValueAt(*cell.shape.motion,
                    {(corner & 1) - 0.5, (corner >> 1 & 1) - 0.5, (corner >> 2) - 0.5});
    }
    for (const auto& at_step : velocities) {
      const Vec3 velocity = Scaled(scale, at_step[corner]);
      const Vec3 rates = Abs(Multiply(cell.gradients, velocity - own));
      for (int axis = 0; axis < 3; ++axis) peak[axis] = std::max(peak[axis], rates[axis]);
      if (cell.shape.motion) fastest = std::max(fastest, Norm(velocity));
    }
  }
  if (!cell.shape.motion) return Norm(peak);
  const Trilinear& shape = cell.shape.start;
  return std::max(Norm(peak), fastest / Largest({Norm(shape[1]), Norm(shape[2]), Norm(shape[4])}));
}

}  // namespace sluice
