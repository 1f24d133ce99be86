#include "Core/Geometry/Staggered/StaggeredCell.h"

namespace sluice {
namespace {

using FaceValues = std::array<double, 10>;

BilinearTerms TermsOf(const double* corners) {
  const double lower = corners[1] - corners[0];
  const double upper = corners[3] - corners[2];
  const double along_y = corners[2] - corners[0] + (upper - lower) / 2;
  return {corners[0] + (lower + along_y) / 2, (lower + upper) / 2, along_y, upper - lower};
}

// Reads a cell's velocities in a B-grid's form. A C-grid's are repeated at both ends of each face.
FaceValues ReadCorners(const StaggeredGeometry& geometry, const std::byte* frame, int64_t cell) {
  const StaggeredVelocity& faces = geometry.faces();
  const int components = faces.across + (faces.has_vertical ? 2 : 0);
  FaceValues v{};
  if (geometry.HasFloatVelocity()) {
    std::copy_n(reinterpret_cast<const float*>(frame) + cell * components, components, v.begin());
  } else {
    std::copy_n(reinterpret_cast<const double*>(frame) + cell * components, components, v.begin());
  }
  return faces.across == 8 ? v
                           : FaceValues{v[0], v[1], v[0], v[1], v[2], v[2], v[3], v[3], v[4], v[5]};
}

// A face's height is the mean of those at its two ends, so both of its cells give it the same flux.
StaggeredCell::State StateOf(FaceValues velocities, const CornerHeights& heights,
                             const std::array<double, 4>& lengths, bool is_flat) {
  for (double& value : velocities) value = std::isnan(value) ? 0 : value;
  std::array<double, 4> thick{};
  for (int at = 0; at < 4; ++at) thick[at] = is_flat ? 1 : heights[4 + at] - heights[at];
  const std::array areas{lengths[0] * std::abs(thick[0] + thick[2]) / 2,
                         lengths[1] * std::abs(thick[1] + thick[3]) / 2,
                         lengths[2] * std::abs(thick[0] + thick[1]) / 2,
                         lengths[3] * std::abs(thick[2] + thick[3]) / 2};
  for (int corner = 0; corner < 4; ++corner) {
    velocities[corner] *= areas[corner & 1];
    velocities[4 + corner] *= areas[2 + corner / 2];
  }
  return {{TermsOf(velocities.data()), TermsOf(&velocities[4])},
          {velocities[8], velocities[9]},
          TermsOf(heights.data()),
          TermsOf(thick.data())};
}

template <size_t kCount>
std::array<double, kCount> Minus(std::array<double, kCount> a,
                                 const std::array<double, kCount>& b) {
  for (size_t at = 0; at < kCount; ++at) a[at] -= b[at];
  return a;
}

double LargestOver(const BilinearTerms& terms) {
  return std::abs(terms[0]) + (std::abs(terms[1]) + std::abs(terms[2])) / 2 +
         std::abs(terms[3]) / 4;
}

}  // namespace

StaggeredCell::StaggeredCell(const StaggeredGeometry& geometry, const Location& cell,
                             const Frames& frames) {
  const Tiling& tiling = geometry.tiling();
  const int64_t number = tiling.Samples(Centering::kCells, tiling.OwnersOf(BoxAt(cell.Index())))
                             .OffsetOf(cell.Index());
  const std::array<Vec2, 4> corners = geometry.CornersOf(cell, frames);
  const std::array<double, 4> lengths = SideLengths(corners, geometry.space().is_globe);
  footprint = geometry.FootprintOf(corners);
  const double area =
      std::abs(footprint.area) * footprint.AreaScaleAt((corners[0][1] + corners[3][1]) / 2);
  cells_per_length = std::ranges::max(lengths) / area;
  has_data = area > 0;
  closed = 0x3f;
  carries = {1, 1};
  std::array<State, 2> states;
  const int steps = frames[kValuesSlot + 1] != nullptr ? 2 : 1;
  for (int later = 0; later < steps; ++later) {
    const FaceValues v = ReadCorners(geometry, frames[kValuesSlot + later], number);
    const State& state = states[later] =
        StateOf(v, geometry.HeightsOf(cell, frames, later), lengths, geometry.is_flat());
    has_data = has_data && std::abs(state.thickness[0]) > 0 &&
               !std::all_of(v.begin(), v.begin() + 8, [](double one) { return std::isnan(one); });
    const auto flows = [&](int a, int b) { return std::abs(v[a]) > 0 || std::abs(v[b]) > 0; };
    closed &= ~(unsigned{flows(0, 2)} | unsigned{flows(1, 3)} << 1 | unsigned{flows(4, 5)} << 2 |
                unsigned{flows(6, 7)} << 3);
    const auto lacks = [&](int a, int b) { return unsigned{std::isnan(v[a]) && std::isnan(v[b])}; };
    coast |= lacks(0, 2) | lacks(1, 3) << 1 | lacks(4, 5) << 2 | lacks(6, 7) << 3;
    for (const int level : {0, 1}) {
      const bool is_relative = geometry.faces().is_omega || std::isnan(v[8 + level]);
      if (!is_relative) carries[level] = 0;
      if (!is_relative || std::abs(v[8 + level]) > 0) closed &= ~(16U << level);
    }
    const Vec3 fastest{LargestOver(state.fluxes[0]), LargestOver(state.fluxes[1]), 0};
    peak_flow = std::max(peak_flow, Norm(fastest) / (area * std::abs(state.thickness[0])));
  }
  start = states[0];
  const State& end = states[steps - 1];
  change = {{Minus(end.fluxes[0], start.fluxes[0]), Minus(end.fluxes[1], start.fluxes[1])},
            Minus(end.vertical, start.vertical),
            Minus(end.floor, start.floor),
            Minus(end.thickness, start.thickness)};
}

Vec2 StaggeredCell::LevelsAt(const Vec2& local, double time_weight) const {
  const double x = std::clamp(local[0], -0.5, 0.5);
  const double y = std::clamp(local[1], -0.5, 0.5);
  const auto value = [&](const BilinearTerms& t) {
    return t[0] + x * t[1] + y * (t[2] + x * t[3]);
  };
  const double floor = value(start.floor) + time_weight * value(change.floor);
  return {floor, floor + value(start.thickness) + time_weight * value(change.thickness)};
}

}  // namespace sluice
