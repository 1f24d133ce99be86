#include "Core/Sources/InPlace/Cf/CfVelocity.h"

#include "Core/Base/Words.h"
#include "Core/Sources/InPlace/Cf/CfComponents.h"
#include "Core/Sources/InPlace/Cf/Turns.h"
#include "Core/Sources/InPlace/Velocity.h"

namespace sluice {
namespace {

Unit UnitOfComponent(const Placement& placed) {
  return placed.file->UnitOf(*placed.variable, placed.file->UnitsOf(*placed.variable), {kSpeed});
}

void RefuseForNoUnits(const std::string& subject, const std::string& name, const char* example,
                      Interpretation& found) {
  found.Refuse(subject, " has no units. Set Units, as in [", Quoted(name), ", ", Quoted(example),
               "].");
}

// A file with no units at all is taken to have consistent ones. So is one whose velocity has none,
// if its grid is not on the Earth and all else is in metres and seconds.
void CheckHorizontalUnits(const std::array<Placement, 2>& both, Interpretation& found) {
  const Conventions& conventions = found.conventions;
  const bool has_speed = std::ranges::any_of(
      both, [](const Placement& placed) { return UnitOfComponent(placed).dimension == kSpeed; });
  const bool needs_speed =
      has_speed || conventions.IsGeographic() || !conventions.map_scale.empty() ||
      conventions.MetersPerLengthUnit() != 1 ||
      (conventions.seconds_per_time_unit > 0 && conventions.seconds_per_time_unit != 1);
  for (const Placement& placed : both) {
    if (needs_speed && UnitOfComponent(placed).dimension != kSpeed)
      RefuseForNoUnits(placed.Name(), placed.variable->name, "m/s", found);
  }
  if (!has_speed || conventions.IsGeographic() || conventions.meters_per_length_unit > 0) return;
  const Placement& grid = both[0];
  const int axis = grid.axes[0].size > 1 ? 0 : 1;
  const Coordinate& x = grid.x_y[0] ? grid.x_y[axis] : grid.axes[axis].coordinate;
  const std::string& name = x ? x.name() : grid.axes[axis].dimension;
  found.Refuse(Quoted(name), " in ", Quoted(grid.file->path()), " has no units, but the velocity ",
               "has. Set Units for each axis, as in [", Quoted(name),
               ", \"m\"] or \"degrees_east\"",
               ", or name other coordinates in CoordinateVariables.");
}

// Nothing if it cannot move a particle along z.
std::optional<double> VerticalScale(const Placement& third, const VerticalAxis& vertical,
                                    const Unit& horizontal, const Conventions& conventions) {
  const Variable& variable = *third.variable;
  const auto unit = ParseUnit(third.file->UnitsOf(variable));
  if (!unit) return std::nullopt;
  const bool is_flat = third.axes[2].size == 1;
  const bool is_plain = horizontal.dimension == kPureNumber && unit->dimension == kPureNumber &&
                        (conventions.vertical_unit == 0 || conventions.vertical_unit == 1);
  const bool fits = vertical.dimension == kPressure ? unit->dimension == kPressureRate
                    : is_flat || vertical.dimension == kLength
                        ? unit->dimension == kSpeed || is_plain
                        : vertical.dimension == kPureNumber && is_plain;
  if (!fits) return std::nullopt;
  const bool is_downward = unit->dimension == kPressureRate ||
                           variable["standard_name"].text.starts_with("downward") ||
                           Lowered(variable["positive"].text) == "down";
  return is_downward == vertical.grows_upward ? -unit->in_si : unit->in_si;
}

void RefuseThirdComponent(const Placement& third, const VerticalAxis& vertical,
                          Interpretation& found) {
  const std::string units = third.file->UnitsOf(*third.variable);
  const bool has_z = vertical.dimension == kLength || vertical.dimension == kPressure;
  found.Refuse(third.Name(), units.empty() ? ", which has no units," : Text(", in ", units, ","),
               " cannot move particles along ", Quoted(vertical.name), ", which is ",
               !has_z                          ? "no known height or pressure"
               : vertical.dimension == kLength ? "a length"
                                               : "a pressure",
               ". Set Units", has_z ? "" : ", or name z in CoordinateVariables",
               ". To keep particles on their levels, name only two VectorComponents.");
}

// Nothing if the components need no turning, or cannot be turned.
std::optional<LazyArray> ChooseTurn(const std::array<Placement, 2>& both,
                                    const Horizontal& horizontal, Interpretation& found) {
  using enum ComponentDirections;
  const ComponentDirections given = both[0].file->options().component_directions;
  ComponentDirections directions =
      given != kAuto ? given : DirectionsOf(*both[0].variable, *both[1].variable);
  if (directions == kAuto && horizontal.has_angle) directions = kGridAxes;
  if (directions == kAuto && horizontal.is_turned) {
    found.Refuse("Nothing says whether ", both[0].Name(),
                 " points east or along the grid's x, and ",
                 "on this grid those differ. Set ComponentDirections to EastNorth or GridAxes, or ",
                 "choose other VectorComponents.");
  }
  if (directions == kEastNorth && !horizontal.way_to_east.empty()) {
    found.Refuse(both[0].Name(), " points east, and nothing says which way that is on this grid. ",
                 horizontal.way_to_east);
  }
  if (horizontal.is_turned && found.refusal.empty()) {
    found.Note("The file's components are ",
               directions == kEastNorth ? "to the east and north" : "along the grid's axes",
               ", and those of Velocity are along x and y.");
  }
  if (directions != kGridAxes) return horizontal.from_east_north;
  const bool is_along_x = horizontal.from_x_y && given == kAuto && !horizontal.has_angle;
  return is_along_x ? horizontal.from_x_y : horizontal.from_grid_axes;
}

}  // namespace

void AddCfVelocity(const PlacedComponents& components, const Horizontal& horizontal,
                   const VerticalAxis& vertical, Interpretation& found) {
  const auto& [first, second] = components.horizontal;
  const bool is_named = !first.file->options().vector_components.empty();
  const bool is_flat = first.axes[2].size == 1;
  const Unit unit = UnitOfComponent(first);
  CheckHorizontalUnits(components.horizontal, found);
  std::vector<std::string> names{first.variable->name, second.variable->name};
  Vec3 scales{unit.in_si, UnitOfComponent(second).in_si, 0};
  for (const Placement& third : components.vertical) {
    const auto scale = VerticalScale(third, vertical, unit, found.conventions);
    if (!scale || names.size() == 3) continue;
    scales[2] = *scale;
    names.push_back(third.variable->name);
  }
  if (names.size() == 2 && !components.vertical.empty() && (is_named || !is_flat))
    RefuseThirdComponent(components.vertical[0], vertical, found);
  // Two components that the user has named for a section are along it and along z.
  const bool is_section = !is_flat && (first.axes[0].size == 1 || first.axes[1].size == 1);
  if (is_section && !vertical.dimension) {
    found.Refuse(first.Name(), " has no coordinates along ", Quoted(vertical.name),
                 ". Name x, y and z in CoordinateVariables, or set Spacing.");
  }
  const auto turn = is_section && is_named && names.size() == 2
                        ? std::nullopt
                        : ChooseTurn(components.horizontal, horizontal, found);
  if (!found.refusal.empty()) return;

  AddVelocity(names, scales, is_named, found);
  if (turn) found.arrays.back() = Turned(found.arrays.back(), *turn);
  if (names.size() == 2 && !is_flat && !(is_section && is_named))
    found.Note("It has no third component, so particles keep their z.");
  if (scales[2] < 0) found.Note("Its third component has the other sign, so as to point along z.");
  found.Note(unit.dimension != kSpeed
                 ? "It has no units, and is in those of x and y over those of time."
             : vertical.dimension == kPressure ? "It is in m/s, and along z in Pa/s."
                                               : "It is in m/s.");
}

}  // namespace sluice
