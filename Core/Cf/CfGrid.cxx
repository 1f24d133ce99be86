#include "Core/Cf/CfGrid.h"

#include <numeric>

#include "Core/Base/Words.h"
#include "Core/Grid/Bounds.h"

namespace sluice {
namespace {

bool IsDownward(const CfFile& file, const Variable& levels) {
  if (levels.attributes.contains("positive"))
    return Lowered(Trimmed(levels["positive"].text)) == "down";
  const auto unit = ParseUnit(file.UnitsOf(levels));
  const bool is_depth =
      levels["standard_name"].text == "depth" || Lowered(levels.name).starts_with("depth");
  return (unit && unit->dimension == kPressure) ||
         (is_depth && std::ranges::min(file.Values(levels)) >= 0);
}

std::vector<double> CoordinatesAlong(const Placement& grid, int axis, Interpretation& found) {
  const auto& [dimension, size, coordinate] = grid.axes[axis];
  const std::string start = Text(std::string(1, "xyz"[axis]), " is ");
  std::vector<double> values(size);
  if (coordinate == nullptr) {
    std::iota(values.begin(), values.end(), 0);
    if (size > 1)
      found.Warn(start, "the index along ", Quoted(dimension), ", which has no coordinates.");
    return values;
  }
  values = grid.file->Values(*coordinate);
  const bool is_downward = axis == 2 && IsDownward(*grid.file, *coordinate);
  const bool wraps = axis == 0 && IsLongitude(*grid.file, *coordinate);
  for (size_t at = 0; at < values.size(); ++at) {
    if (!std::isfinite(values[at]))
      throw Error(grid.file->Name(*coordinate), " has a coordinate that is missing or not finite.");
    if (is_downward) values[at] = 0 - values[at];
    if (wraps && at > 0 && std::abs(values[at] - values[at - 1]) > 270)
      values[at] -= 360 * std::round((values[at] - values[at - 1]) / 360);
  }
  const std::string units = grid.file->UnitsOf(*coordinate);
  found.notes.push_back(Text(start, is_downward ? "minus " : "", Quoted(dimension),
                             units.empty() ? "" : ", in ", units, "."));
  return values;
}

// An image if it can be one.
Grid StraightGrid(const std::array<std::vector<double>, 3>& coordinates) {
  Grid image;
  bool is_even = true;
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& x = coordinates[axis];
    image.points[axis] = std::ssize(x);
    image.origin[axis] = x[0];
    if (x.size() > 1) image.spacing[axis] = (x.back() - x[0]) / static_cast<double>(x.size() - 1);
    for (size_t at = 0; at < x.size(); ++at) {
      is_even = is_even && std::abs(x[0] + static_cast<double>(at) * image.spacing[axis] - x[at]) <
                               1e-10 * image.spacing[axis];
    }
  }
  return is_even ? image
                 : Grid{.kind = GridKind::kRectilinear,
                        .points = image.points,
                        .coordinates = coordinates};
}

LazyArray CurvedPoints(const Placement& grid, const AxisRoles& roles, std::vector<double> heights) {
  std::vector<LazyArray> parts;
  for (const Variable* angle : grid.lon_lat) {
    const auto placed = Place(*grid.file, roles, *angle);
    if (!placed) throw Error(grid.file->Name(*angle), " is not on the grid's own dimensions.");
    parts.push_back(grid.file->View(*angle, placed->map));
  }
  parts.push_back(AlongAxis(std::move(heights), 2));
  return Joined({"", Centering::kPoints, ScalarType::kFloat64, 3}, std::move(parts));
}

// Nothing for an axis with one point.
std::optional<Unit> UnitAlong(const Placement& grid, int axis) {
  const Variable* coordinate = grid.axes[axis].coordinate;
  if (grid.axes[axis].size == 1) return std::nullopt;
  if (coordinate == nullptr) return Unit();
  const std::string units = grid.file->UnitsOf(*coordinate);
  return grid.file->UnitOf(*coordinate, units, {kLength, axis == 2 ? kPressure : kLength});
}

void FindHorizontalUnit(const Placement& grid, Interpretation& found) {
  const auto x = UnitAlong(grid, 0);
  const auto y = UnitAlong(grid, 1);
  if (x && y && (x->in_si != y->in_si)) {
    throw Error(Quoted(grid.axes[0].dimension), " and ", Quoted(grid.axes[1].dimension), " in ",
                Quoted(grid.file->path()), " have different units. Set Units.");
  }
  const Unit unit = x.value_or(y.value_or(Unit()));
  if (unit.dimension == kLength) found.conventions.meters_per_length_unit = unit.in_si;
}

}  // namespace

VerticalAxis AddCfGrid(const Placement& grid, const AxisRoles& roles, bool has_formula,
                       bool has_velocity, Interpretation& found) {
  const Index3 points{grid.axes[0].size, grid.axes[1].size, grid.axes[2].size};
  CheckGridSize(points);
  bool is_geographic = grid.lon_lat[0] != nullptr;
  if (is_geographic) {
    found.notes.push_back(Text("x and y are ", Quoted(grid.lon_lat[0]->name), " and ",
                               Quoted(grid.lon_lat[1]->name), "."));
    found.zones.push_back({{.kind = GridKind::kCurvilinear, .points = points}});
    found.arrays.push_back(CurvedPoints(grid, roles, CoordinatesAlong(grid, 2, found)));
  } else {
    found.zones.push_back(
        {StraightGrid({CoordinatesAlong(grid, 0, found), CoordinatesAlong(grid, 1, found),
                       CoordinatesAlong(grid, 2, found)})});
    const Variable* x = grid.axes[0].coordinate;
    const Variable* y = grid.axes[1].coordinate;
    is_geographic =
        x != nullptr && y != nullptr && IsLongitude(*grid.file, *x) && IsLatitude(*grid.file, *y);
    if (is_geographic && points[0] > 1) {
      const double width = BoundsOf(found.zones[0].grid).Size()[0];
      if (360 - width <= 1.5 * width / static_cast<double>(points[0] - 1))
        found.notes.emplace_back("Longitude wraps, with a period of 360.");
    }
  }
  found.conventions.coordinates =
      is_geographic ? Coordinates::kGeographic : Coordinates::kCartesian;
  if (!has_velocity) return {};
  if (!is_geographic) FindHorizontalUnit(grid, found);
  const auto z = has_formula ? std::nullopt : UnitAlong(grid, 2);
  if (z && z->dimension != kPureNumber) found.conventions.vertical_unit = z->in_si;
  return {z.value_or(Unit()).dimension};
}

}  // namespace sluice
