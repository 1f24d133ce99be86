#include "FieldFilters/Slicing.h"

#include "FieldFilters/FieldBounds.h"

namespace sluice {
namespace {

// Distances from a plane, along its unit normal.
struct PlaneDistance {
  Plane plane;
  double zero = 0;      // The distance that counts as none.
  double rounding = 0;  // Anything as near to that does too.

  [[nodiscard]] double Of(const Vec3& point) const {
    return Snapped(Dot(plane.normal, point - plane.origin));
  }

  // The bounds may be infinite.
  [[nodiscard]] PageRange Of(const Bounds& bounds) const {
    PageRange range{0, 0, 0};
    for (int axis = 0; axis < 3; ++axis) {
      if (plane.normal[axis] == 0) continue;
      const double a = plane.normal[axis] * (bounds.low[axis] - plane.origin[axis]);
      const double b = plane.normal[axis] * (bounds.high[axis] - plane.origin[axis]);
      range.low += std::min(a, b);
      range.high += std::max(a, b);
    }
    return {0, Snapped(range.low), Snapped(range.high)};
  }

  [[nodiscard]] double Snapped(double distance) const {
    return std::abs(distance - zero) > rounding ? distance - zero : 0;
  }
};

// A cell is cut only if it reaches below the plane, so a plane under the field is turned over. One
// that misses the field by the rounding of a float is moved onto it.
PlaneDistance FitToField(Plane plane, const Bounds& field) {
  double size = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (plane.normal[axis] != 0)
      size += std::abs(plane.normal[axis]) *
              std::max(std::abs(field.low[axis]), std::abs(field.high[axis]));
  }
  if (!std::isfinite(size)) return {plane};
  const double slack = 2 * std::numeric_limits<float>::epsilon() * size;
  const double rounding = 16 * std::numeric_limits<double>::epsilon() * size;
  if (PlaneDistance{plane, 0, rounding}.Of(field).low >= 0) plane.normal = -1 * plane.normal;
  const double highest = PlaneDistance{plane}.Of(field).high;
  return {plane, highest < 0 && highest >= -slack ? highest : 0, rounding};
}

}  // namespace

void Slice(FieldInput& input, const Plane& plane, std::span<const uint32_t> arrays,
           vtkPolyData* output) {
  if (!std::isfinite(Norm(plane.origin))) throw Error("Origin must be finite.");
  if (!std::isfinite(Norm(plane.normal)) || Norm(plane.normal) == 0)
    throw Error("Normal must be finite, and not 0.");
  input.job().BeginStage(0, 0.1);
  FieldBounds heights(input, plane.normal[2] != 0 || plane.origin == kUnsetPoint);
  PlaneDistance distance{};
  PageKeys pages;
  bool is_flat = false;
  input.Together([&] {
    const Bounds& field = heights.whole();
    distance = FitToField(
        {heights.OrOnDiagonal(plane.origin, 0.5), (1 / Norm(plane.normal)) * plane.normal}, field);
    is_flat = distance.Of(field).low == 0 && distance.Of(field).high == 0;
    const auto is_cut = [&](const Bounds& bounds) {
      const PageRange range = distance.Of(bounds);
      return is_flat || (bounds.low[2] <= bounds.high[2] && range.low < 0 && range.high >= 0);
    };
    for (uint32_t zone = 0; zone < ZonesOfField(input.catalog()); ++zone) {
      input.Search(zone).ForEachPage(is_cut, [&](uint64_t page, const Bounds& bounds) {
        if (is_cut(heights.OfPage(zone, page, bounds)))
          pages.push_back({input.step(), zone, 0, page});
      });
      input.job().Poll();
    }
  });
  const auto distances = [&](const PageCells& cells, ByteView) {
    std::vector<double> all(cells.points().size());
    std::ranges::transform(cells.points(), all.begin(),
                           [&](const Vec3& point) { return distance.Of(point); });
    return all;
  };
  CutPages(input, std::move(pages), {{}, distances, std::vector<double>(is_flat ? 0 : 1)}, arrays,
           output);
}

}  // namespace sluice
