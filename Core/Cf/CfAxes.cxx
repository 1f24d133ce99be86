#include "Core/Cf/CfAxes.h"

#include "Core/Base/Words.h"
#include "Core/Formats/Hdf5Arrays.h"

namespace sluice {
namespace {

bool IsAmong(const std::string& word, std::string_view words) {
  return std::ranges::count(SplitWords(words), word) > 0;
}

bool HasDegrees(const CfFile& file, const Variable& variable, const std::string& direction) {
  const std::string units = Lowered(file.UnitsOf(variable));
  return units.starts_with("degree") &&
         (units.ends_with(direction) || units.ends_with(Text("_", direction.substr(0, 1))) ||
          IsAmong(units,
                  Text("degree", direction.substr(0, 1), " degrees", direction.substr(0, 1))));
}

bool IsAngleCalled(const CfFile& file, const Variable& variable, const std::string& name) {
  const std::string units = Lowered(file.UnitsOf(variable));
  return (IsAmong(variable["standard_name"].text, Text(name, " grid_", name)) ||
          IsAmong(Lowered(variable.name), Text(name, " ", name.substr(0, 3)))) &&
         (units.empty() || units.starts_with("deg"));
}

bool IsTimeCoordinate(const CfFile& file, const Variable& variable) {
  const std::string& standard = variable["standard_name"].text;
  return standard == "time" ||
         (standard.empty() && Lowered(file.UnitsOf(variable)).find(" since ") != std::string::npos);
}

char RoleByAttributes(const CfFile& file, const Variable& coordinate) {
  const std::string axis =
      Lowered(Trimmed(coordinate["axis"].text.empty() ? coordinate["cartesian_axis"].text
                                                      : coordinate["axis"].text));
  if (IsAmong(axis, "x y z t")) return axis[0];
  const std::string& standard = coordinate["standard_name"].text;
  if (IsLongitude(file, coordinate) || standard == "projection_x_coordinate") return 'x';
  if (IsLatitude(file, coordinate) || standard == "projection_y_coordinate") return 'y';
  if (IsTimeCoordinate(file, coordinate)) return 't';
  const auto unit = ParseUnit(file.UnitsOf(coordinate));
  const bool is_vertical = coordinate.attributes.contains("positive") ||
                           coordinate.attributes.contains("formula_terms") ||
                           (unit && unit->dimension == kPressure) ||
                           IsAmong(standard, "depth height altitude model_level_number");
  return is_vertical ? 'z' : 0;
}

// By its first word, so that xi_rho and lon_u are along x too.
char RoleByName(const std::string& dimension) {
  const std::string name = Lowered(dimension);
  const std::string word = name.substr(0, name.find_first_of("_0123456789"));
  if (IsAmong(word, "t time times") || name.ends_with("_time")) return 't';
  if (IsAmong(word, "x xi xc xt xu nx ni i lon longitude nlon rlon west")) return 'x';
  if (IsAmong(word, "y eta yc yt yu ny nj j lat latitude nlat rlat south")) return 'y';
  return IsAmong(word, "z zc nz nk k lev level levels plev depth height altitude s bottom") ? 'z'
                                                                                            : 0;
}

std::optional<int64_t> FixedIndex(const CfFile& file, const Variable& variable, size_t at) {
  const auto given = file.options().fixed_indices.find(variable.dimensions[at]);
  if (given == file.options().fixed_indices.end()) return std::nullopt;
  const double index = ParseNumber(given->second).value_or(-1);
  if (index >= 0 && index < static_cast<double>(variable.shape[at]) && index == std::floor(index))
    return static_cast<int64_t>(index);
  throw Error("FixedIndices: ", Quoted(given->second), " is not an index of ", Quoted(given->first),
              ", which has ", variable.shape[at], " from 0 on.");
}

std::array<const Variable*, 2> AuxiliaryLonLat(const Placement& placed) {
  const CfFile& file = *placed.file;
  const Variable* x = placed.axes[0].coordinate;
  if (x != nullptr) {
    const auto unit = ParseUnit(file.UnitsOf(*x));
    if (!unit || unit->dimension != kPureNumber) return {};
  }
  const std::vector plane{placed.axes[0].dimension, placed.axes[1].dimension};
  std::array<const Variable*, 2> found{};
  for (const std::string& name : SplitWords((*placed.variable)["coordinates"].text)) {
    const Variable* other = file.Find(name);
    if (other == nullptr || !other->is_numeric ||
        !std::ranges::is_permutation(other->dimensions, plane))
      continue;
    if (IsLongitude(file, *other)) found[0] = other;
    if (IsLatitude(file, *other)) found[1] = other;
  }
  return found[0] != nullptr && found[1] != nullptr ? found : std::array<const Variable*, 2>{};
}

const Variable* ScalarTimeOf(const CfFile& file, const Variable& variable) {
  for (const std::string& name : SplitWords(variable["coordinates"].text + " time")) {
    const Variable* other = file.Find(name);
    if (other != nullptr && other->is_numeric && other->shape.empty() &&
        IsTimeCoordinate(file, *other))
      return other;
  }
  return nullptr;
}

// One file may have floats where another has doubles.
bool AreSameCoordinates(const std::vector<double>& a, const std::vector<double>& b) {
  const double cell = a.size() > 1 ? std::abs(a[1] - a[0]) : 0;
  return std::ranges::equal(a, b, [&](double x, double y) {
    return std::abs(x - y) <= std::max(1e-3 * cell, 1.2e-7 * std::abs(x));
  });
}

std::vector<double> FirstCell(const Placement& placed, int which) {
  const Variable& variable = *placed.lon_lat[which];
  const int x = variable.dimensions[0] == placed.axes[0].dimension ? 0 : 1;
  const Box corner{
      {},
      {std::min<int64_t>(placed.axes[0].size, 2), std::min<int64_t>(placed.axes[1].size, 2), 1}};
  return ReadAsDoubles(placed.file->View(variable, {{x, 1 - x, -1}}), 0, 0,
                       std::array{BoxTarget{corner}});
}

}  // namespace

bool IsLongitude(const CfFile& file, const Variable& variable) {
  return HasDegrees(file, variable, "east") || IsAngleCalled(file, variable, "longitude");
}

bool IsLatitude(const CfFile& file, const Variable& variable) {
  return HasDegrees(file, variable, "north") || IsAngleCalled(file, variable, "latitude");
}

AxisRoles FindRoles(const CfFile& file, const Variable& main, Interpretation& found) {
  AxisRoles roles;
  for (const Variable& variable : file.variables()) {
    for (const std::string& dimension : variable.dimensions) {
      if (roles.contains(dimension)) continue;
      const Variable* coordinate = file.CoordinateOf(dimension);
      const char role = coordinate != nullptr ? RoleByAttributes(file, *coordinate) : '\0';
      roles[dimension] = role != 0 ? role : RoleByName(dimension);
    }
  }
  std::vector<std::string> free;
  std::vector<std::string> unknown;
  std::string unused = "xyz";
  for (size_t at = 0; at < main.shape.size(); ++at) {
    if (FixedIndex(file, main, at)) continue;
    free.push_back(main.dimensions[at]);
    if (roles[free.back()] == 0 && main.shape[at] != 1) unknown.push_back(free.back());
    std::erase(unused, roles[free.back()]);
  }
  const std::string order = Lowered(file.options().axis_order);
  if (!order.empty()) {
    if (ParseAxisOrder(order).components >= 0 || order.size() != free.size()) {
      throw Error("AxisOrder is ", Quoted(order),
                  ", but needs one of x, y, z and t for each dimension of ", file.Name(main), ": ",
                  QuotedList(free), ".");
    }
    for (size_t at = 0; at < free.size(); ++at) roles[free[at]] = order[at];
  } else if (!unknown.empty() && unused == "xyz" && unknown.size() <= 3) {
    for (size_t at = 0; at < unknown.size(); ++at)
      roles[unknown[at]] = unused[unknown.size() - 1 - at];
    found.Warn("Nothing says which axes the dimensions ", QuotedList(unknown),
               " are, so the last is taken as x, the one before it as y, and any other as z. Set "
               "AxisOrder to say.");
  } else if (!unknown.empty()) {
    throw Error(
        file.Name(main), " has the dimension ", Quoted(unknown[0]),
        ", which is not known as an axis. Choose one of its indices with FixedIndices, as in [",
        Quoted(unknown[0]), ", \"0\"], or set AxisOrder.");
  }
  return roles;
}

std::optional<Placement> Place(const CfFile& file, const AxisRoles& roles,
                               const Variable& variable) {
  if (!variable.is_numeric) return std::nullopt;
  Placement placed{&file, &variable, {.fixed = std::vector<int64_t>(variable.shape.size())}};
  for (size_t at = 0; at < variable.shape.size(); ++at) {
    const std::string& dimension = variable.dimensions[at];
    const char role = roles.at(dimension);
    if (const auto index = FixedIndex(file, variable, at)) {
      placed.map.fixed[at] = *index;
    } else if (role == 't' && placed.map.time < 0) {
      placed.map.time = static_cast<int>(at);
      placed.time = file.CoordinateOf(dimension);
    } else if (role >= 'x' && placed.axes[role - 'x'].size == 1) {
      placed.axes[role - 'x'] = {dimension, variable.shape[at], file.CoordinateOf(dimension)};
      if (variable.shape[at] > 1) placed.map.space[role - 'x'] = static_cast<int>(at);
    } else if (variable.shape[at] != 1) {
      return std::nullopt;
    }
  }
  if (placed.time == nullptr && placed.Records() == 1) placed.time = ScalarTimeOf(file, variable);
  placed.lon_lat = AuxiliaryLonLat(placed);
  return placed;
}

bool IsOnGridOf(const Placement& grid, const Placement& other, bool may_be_constant) {
  for (int axis = 0; axis < 3; ++axis) {
    const CfAxis& a = grid.axes[axis];
    const CfAxis& b = other.axes[axis];
    if (b.size == 1 && (a.size == 1 || may_be_constant)) continue;
    if (a.size != b.size) return false;
    const bool have_values = a.coordinate != nullptr && b.coordinate != nullptr;
    if (!(have_values ? AreSameCoordinates(grid.file->Values(*a.coordinate),
                                           other.file->Values(*b.coordinate))
                      : a.dimension == b.dimension))
      return false;
  }
  if (grid.lon_lat[0] == nullptr || other.lon_lat[0] == nullptr || grid.lon_lat == other.lon_lat)
    return true;
  return AreSameCoordinates(FirstCell(grid, 0), FirstCell(other, 0)) &&
         AreSameCoordinates(FirstCell(grid, 1), FirstCell(other, 1));
}

}  // namespace sluice
