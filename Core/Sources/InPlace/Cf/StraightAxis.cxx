#include "Core/Sources/InPlace/Cf/StraightAxis.h"

#include "Core/Base/Words.h"
#include "Core/Sources/InPlace/Cf/Longitudes.h"

namespace sluice {
namespace {

// The attribute `positive` is often wrong. Whatever it says, a pressure grows downward and a depth
// is below the surface.
bool IsDownward(const Coordinate& levels) {
  if (levels.IsIn(kPressure)) return true;
  const auto [least, greatest] = std::ranges::minmax(levels.Values());
  const std::string positive = Lowered(levels.Attribute("positive"));
  if (IsDepth(levels) && (least < 0) != (greatest > 0)) return greatest > 0;
  return positive.empty() ? IsDepth(levels) && greatest >= -least : positive == "down";
}

StraightAxis EvenAxis(const Placement& grid, int axis) {
  const InPlaceOptions& options = grid.file->options();
  const InPlaceOptions unset;
  StraightAxis even{grid.axes[axis].dimension};
  const auto units = options.units.find(even.name);
  if (units != options.units.end()) even.units = units->second;
  even.is_index = even.units.empty() && options.spacing == unset.spacing;
  for (int64_t at = 0; at < grid.axes[axis].size; ++at)
    even.values.push_back(options.origin[axis] + static_cast<double>(at) * options.spacing[axis]);
  return even;
}

}  // namespace

std::string StraightAxis::Describe() const {
  if (is_index) return Text("the index along ", Quoted(name), ", which has no coordinates");
  return Text(is_reversed ? "minus " : "", Quoted(name), units.empty() ? "" : ", in ", units);
}

StraightAxis ReadAxis(const Placement& grid, int axis) {
  const Coordinate& coordinate = grid.axes[axis].coordinate;
  if (!coordinate) return EvenAxis(grid, axis);
  StraightAxis read{coordinate.name(), coordinate.Units(), coordinate.Values()};
  if (!std::ranges::all_of(read.values, [](double value) { return std::isfinite(value); }))
    throw Error(coordinate.NameAndFile(), " has a coordinate that is missing or not finite.");
  read.is_reversed = axis == 2 && IsDownward(coordinate);
  for (double& value : read.values) value = read.is_reversed ? 0 - value : value;
  if (axis == 0 && IsLongitude(coordinate)) UnwrapLongitudes(read.values);
  return read;
}

bool IsBelowSeaSurface(const Placement& grid, const StraightAxis& z) {
  const Coordinate& levels = grid.axes[2].coordinate;
  if (!levels) return false;
  const bool is_sea = IsOfTheSea(*grid.variable) || IsOfTheSea(*levels.variable);
  const bool is_depth = z.IsIn(kLength) && (is_sea || IsDepth(levels) || z.is_reversed);
  return (is_depth || (is_sea && z.IsIn(kPressure))) && std::ranges::max(z.values) <= 0;
}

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

}  // namespace sluice
