#include "Core/Geometry/Shore.h"

#include <bit>
#include <cassert>
#include <utility>

namespace sluice {
namespace {

bool IsHalfway(double weight) { return std::abs(weight - 0.5) <= kShoreRounding; }

// Whether `corner` is dry, and so is every corner that differs from it along the axes in `ties`.
bool AreAllDry(CornerSet dry, unsigned corner, unsigned ties) {
  for (unsigned other = 0; other < 8; ++other) {
    if (((other ^ corner) & ~ties) == 0 && (dry >> other & 1) == 0) return false;
  }
  return true;
}

// The fractions at which a way enters and leaves the cell. An axis along which all of it lies
// beyond the cell is ignored: that is a grid's end cell, which reaches on to a pole or a surface.
std::pair<double, double> PartWithinCell(const Vec3& from, const Vec3& to) {
  double enters = 0;
  double leaves = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] = std::minmax(from[axis], to[axis]);
    if (low == high || high <= kShoreRounding || low >= 1 - kShoreRounding) continue;
    const double at_lower = -from[axis] / (to[axis] - from[axis]);
    const double at_upper = (1 - from[axis]) / (to[axis] - from[axis]);
    enters = std::max(enters, std::min(at_lower, at_upper));
    leaves = std::min(leaves, std::max(at_lower, at_upper));
  }
  return {enters, std::max(enters, leaves)};
}

}  // namespace

bool IsOnLand(CornerSet dry, const Vec3& weights) {
  return dry != 0 && FirstLandfall(dry, weights, weights);
}

std::optional<double> FirstLandfall(CornerSet dry, const Vec3& from, const Vec3& to) {
  const auto [enters, leaves] = PartWithinCell(from, to);
  unsigned nearest = 0;
  unsigned ties = 0;
  Vec3 crossings{kInfinity, kInfinity, kInfinity};  // Where the nearest corner changes.
  for (int axis = 0; axis < 3; ++axis) {
    const double way = to[axis] - from[axis];
    const double first = from[axis] + enters * way;
    const double last = from[axis] + leaves * way;
    if (IsHalfway(first) && IsHalfway(last)) ties |= 1U << axis;
    if ((IsHalfway(first) ? last : first) > 0.5) nearest |= 1U << axis;
    if (!IsHalfway(first) && !IsHalfway(last) && (first > 0.5) != (last > 0.5))
      crossings[axis] = (0.5 - from[axis]) / way;
  }
  for (double fraction = enters; fraction < kInfinity;) {
    if (AreAllDry(dry, nearest, ties)) return fraction;
    const int64_t axis = std::ranges::min_element(crossings) - crossings.begin();
    fraction = std::exchange(crossings[axis], kInfinity);
    nearest ^= 1U << axis;
  }
  return std::nullopt;
}

// A cell that is all dry is entered by a face, and other land halfway along an axis. In a layered
// grid the way may have come down onto it, and then neither is near.
Barrier ShoreAt(double fraction, CornerSet dry, const Vec3& from, const Vec3& to,
                const Matrix3& gradients) {
  Barrier shore{fraction, Largest(Abs(to - from)), StopReason::kMissingData};
  double nearest = 1e-6;
  for (int axis = 0; axis < 3; ++axis) {
    const double way = to[axis] - from[axis];
    const double plane = dry != kAllCorners ? 0.5 : way > 0 ? 0 : 1;
    const double distance = std::abs(from[axis] + fraction * way - plane);
    if (way == 0 || distance >= nearest) continue;
    nearest = distance;
    shore.cells = std::abs(way);
    shore.normal = std::copysign(1.0, way) * gradients[axis];
    shore.beyond = std::abs(to[axis] - plane);
  }
  return shore;
}

// Differences from one of the values make it exact between equals.
Vec3 ShoreCell::VelocityAt(const Vec3& weights, double time_weight) const {
  const auto at_corner = [&](int corner) {
    return velocities[0][corner] + time_weight * (velocities[1][corner] - velocities[0][corner]);
  };
  assert(dry != kAllCorners);
  const Vec3 first = at_corner(std::countr_one(dry));
  Vec3 sum{};
  double total = 0;
  for (int corner = 0; corner < 8; ++corner) {
    if ((dry >> corner & 1) != 0) continue;
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const double upper = std::clamp(weights[axis], 0.0, 1.0);
      weight *= (corner >> axis & 1) != 0 ? upper : 1 - upper;
    }
    sum = sum + weight * (at_corner(corner) - first);
    total += weight;
  }
  return total > 0 ? first + (1 / total) * sum : first;
}

Vec3 ShoreCell::Peak() const {
  Vec3 peak{};
  for (const auto& at_step : velocities) {
    for (int corner = 0; corner < 8; ++corner) {
      for (int axis = 0; axis < 3 && (dry >> corner & 1) == 0; ++axis)
        peak[axis] = std::max(peak[axis], std::abs(at_step[corner][axis]));
    }
  }
  return peak;
}

}  // namespace sluice
