#include "Core/Analyses/FtlePlan.h"

#include <cmath>

#include "Core/Kernel/Timeline.h"

namespace sluice {
namespace {

constexpr double kMaxAutomaticSamples = 1 << 19;
constexpr double kMaxSamples = 0x1p40;

}  // namespace

std::vector<double> WindowStarts(std::span<const double> times, double duration, int direction,
                                 bool repeats) {
  const bool is_positive = std::isfinite(duration) && duration > 0;
  if (times.size() < 2 || repeats) {
    if (is_positive) return {times.begin(), times.end()};
    throw Error("Duration is ", duration, "; it must be finite and above 0.");
  }
  const Interval last =
      IntervalsFrom(times, direction > 0 ? times.front() : times.back(), direction).back();
  std::vector<double> starts;
  for (const double time : times) {
    const double left = direction * (last.to - time);
    if (is_positive && left > 0 && duration <= left + last.Rounding()) starts.push_back(time);
  }
  if (!starts.empty()) return starts;
  throw Error("Duration is ", duration, "; it must be above 0 and at most ",
              times.back() - times.front(), ", as the data runs from ", times.front(), " to ",
              times.back(), ".");
}

FieldSize GuessFieldSize(std::span<const Grid> zones) {
  if (zones[0].kind == GridKind::kUnstructured) return {zones[0].points};
  if (zones.size() == 1 && zones[0].kind != GridKind::kCurvilinear) return {zones[0].points, false};
  double points = 0;
  for (const Grid& zone : zones) points += static_cast<double>(zone.PointBox().Count());
  std::array<bool, 3> is_flat{};
  for (int axis = 0; axis < 3; ++axis) {
    is_flat[axis] = std::ranges::all_of(zones, [&](const Grid& zone) { return zone.IsFlat(axis); });
  }
  const auto dimensions =
      static_cast<double>(std::max<int64_t>(std::ranges::count(is_flat, false), 1));
  FieldSize size;
  for (int axis = 0; axis < 3; ++axis) {
    size.points[axis] =
        is_flat[axis] ? 1 : std::max<int64_t>(std::llround(std::pow(points, 1 / dimensions)), 2);
  }
  return size;
}

Index3 SampleCounts(const Index3& requested, const std::optional<Bounds>& bounds,
                    const FieldSize& field) {
  const Index3& field_points = field.points;
  Index3 counts{};
  double automatic = 1;
  int automatic_axes = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (requested[axis] < 0 || requested[axis] > kMaxPointsPerAxis) {
      throw Error("SampleDimensions has ", requested[axis], " on an axis; each must be from 1 to ",
                  kMaxPointsPerAxis, ", or 0 to follow the field.");
    }
    const bool is_thin = (field_points[axis] == 1 && (!field.is_guess || requested[axis] == 0)) ||
                         (bounds && bounds->low[axis] == bounds->high[axis]);
    counts[axis] = is_thin ? 1 : requested[axis];
    if (counts[axis] != 0) continue;
    automatic *= static_cast<double>(field_points[axis]);
    ++automatic_axes;
  }
  const double share =
      std::min(1.0, std::pow(kMaxAutomaticSamples / automatic, 1.0 / std::max(automatic_axes, 1)));
  double total = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const auto thinned = static_cast<int64_t>(share * static_cast<double>(field_points[axis]));
    if (counts[axis] == 0) counts[axis] = std::max<int64_t>(thinned, 2);
    total *= static_cast<double>(counts[axis]);
  }
  if (total <= kMaxSamples) return counts;
  throw Error("SampleDimensions asks for ", total, " samples; the limit is 2^40.");
}

FieldPlace PlaceOfField(FlowField& field, const Index3& counts) {
  FieldPlace place = field.geometry().place();
  place.bounds = field.MeasureBounds();
  if (field.geometry().ResolutionOver(place.bounds).is_curved_surface) {
    throw Error(
        "FTLE is sampled along x, y and z, so a surface must lie in a plane of two "
        "of them. Turn it with Transform.");
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (!place.is_flat[axis] || counts[axis] == 1) continue;
    throw Error("SampleDimensions must be 1 on axis ", axis,
                ", where the field is flat. Set all three.");
  }
  return place;
}

Grid SampleGrid(const Index3& counts, const std::optional<Bounds>& bounds,
                const FieldPlace& field) {
  if (bounds && field.is_flat != std::array<bool, 3>{} && field.basis.turned()) {
    throw Error("SampleBounds cannot follow a flat image that is turned. Leave it unset.");
  }
  Grid samples{.points = counts, .direction = bounds ? kIdentity : field.basis.to_world()};
  for (int index = 0; index < 3; ++index) {
    const double low = bounds ? bounds->low[index] : field.bounds.low[index];
    const double high = bounds ? bounds->high[index] : field.bounds.high[index];
    if (counts[index] > 1) {
      samples.origin[index] = low;
      samples.spacing[index] = (high - low) / static_cast<double>(counts[index] - 1);
    } else {
      samples.origin[index] = field.is_flat[index] ? std::clamp(field.bounds.low[index], low, high)
                                                   : low + (high - low) / 2;
    }
  }
  if (!bounds) samples.origin = field.basis.PointToWorld(samples.origin);
  return samples;
}

}  // namespace sluice
