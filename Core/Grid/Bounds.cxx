#include "Core/Grid/Bounds.h"

#include <cmath>

namespace sluice {

std::array<bool, 3> FlatAxesOf(const Bounds& bounds) {
  const double largest = Largest(bounds.Size());
  std::array<bool, 3> is_flat{};
  for (int axis = 0; axis < 3 && largest >= 0; ++axis) {
    is_flat[axis] = bounds.Size()[axis] <=
                    std::clamp(2e-7 * std::abs(bounds.low[axis]), 1e-9 * largest, 1e-4 * largest);
  }
  return is_flat;
}

Bounds BoundsOf(const Grid& grid) {
  Bounds bounds;
  ForEachIndex({{}, {2, 2, 2}}, [&](Index3 corner) {
    for (int axis = 0; axis < 3; ++axis) corner[axis] *= grid.points[axis] - 1;
    bounds.Include(grid.PointAt(corner));
  });
  return bounds;
}

std::optional<Bounds> ParseBounds(const double* six, const char* property) {
  const Bounds bounds{{six[0], six[2], six[4]}, {six[1], six[3], six[5]}};
  std::string inverted;
  for (int axis = 0; axis < 3; ++axis) {
    if (bounds.low[axis] > bounds.high[axis]) inverted += "xyz"[axis];
  }
  if (inverted.size() == 3) return std::nullopt;
  if (!inverted.empty()) {
    throw Error(property, " has its minimum above its maximum in ", inverted.substr(0, 1),
                inverted.size() > 1 ? " and " : "", inverted.substr(1),
                " only. The order is xmin, xmax, ymin, ymax, zmin, zmax.");
  }
  if (std::all_of(six, six + 6, [](double value) { return std::isfinite(value); })) return bounds;
  throw Error(property, " must be finite.");
}

std::optional<Bounds> ParseBox(const double* position, const double* length) {
  std::array<double, 6> six{};
  for (size_t axis = 0; axis < 3; ++axis) {
    six[2 * axis] = position[axis];
    six[2 * axis + 1] = position[axis] + length[axis];
  }
  return ParseBounds(six.data(), "The box of BoxPosition and BoxLength");
}

}  // namespace sluice
