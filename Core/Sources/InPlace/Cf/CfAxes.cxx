#include "Core/Sources/InPlace/Cf/CfAxes.h"

#include "Core/Base/Words.h"
#include "Core/Sources/InPlace/Hdf5/Hdf5Arrays.h"

namespace sluice {
namespace {

// Of the variables that no `coordinates` attribute names, no more than this many are considered.
constexpr size_t kMostUnlisted = 64;

void Consider(std::vector<Coordinate>& candidates, const Coordinate& candidate) {
  if (candidates.size() < kMostUnlisted) candidates.push_back(candidate);
}

bool IsTrueAngle(const Coordinate& coordinate) {
  return (IsLongitude(coordinate) || IsLatitude(coordinate)) && !IsAboutRotatedPole(coordinate);
}

char RoleOfListed(const Coordinate& coordinate) {
  const char role = RoleByAttributes(coordinate, true);
  return role == 0 && coordinate.IsIn(kLength) ? RoleByName(coordinate.name()) : role;
}

enum class Worth { kNone, kNumbers, kPhysical, kFormula };

// How much a coordinate says of where the points are along an axis.
Worth WorthOf(const Coordinate& coordinate, int axis) {
  if (!coordinate || IsIndex(coordinate)) return Worth::kNone;
  if (axis == 2 && !coordinate.Attribute("formula_terms").empty()) return Worth::kFormula;
  const bool is_physical =
      coordinate.IsIn(kLength) ||
      (axis == 2 ? coordinate.IsIn(kPressure)
                 : IsInDegrees(coordinate) || IsLongitude(coordinate) || IsLatitude(coordinate));
  return is_physical ? Worth::kPhysical : Worth::kNumbers;
}

bool IsOneMissingValue(const Coordinate& coordinate) {
  return coordinate && coordinate.variable->Count() == 1 && !std::isfinite(coordinate.Values()[0]);
}

}  // namespace

std::optional<int64_t> FixedIndex(const CfFile& file, const Variable& variable, size_t at) {
  const auto given = file.options().fixed_indices.find(variable.dimensions[at]);
  if (given == file.options().fixed_indices.end()) return std::nullopt;
  const double index = ParseNumber(given->second).value_or(-1);
  if (index >= 0 && index < static_cast<double>(variable.shape[at]) && index == std::floor(index))
    return static_cast<int64_t>(index);
  throw Error("FixedIndices: ", Quoted(given->second), " is not an index of ", Quoted(given->first),
              ", which has ", variable.shape[at], " from 0 on.");
}

Coordinate SharedVariables::Find(const std::string& name, const CfFile* own) const {
  if (const Variable* variable = own != nullptr ? own->Find(name) : nullptr) return {own, variable};
  const auto other = by_name.find(name);
  return other != by_name.end() ? other->second : Coordinate();
}

SharedVariables::SharedVariables(std::span<const CfFile> files) {
  for (const CfFile& file : files) {
    for (const Variable& variable : file.variables()) {
      const Coordinate entry{&file, &variable};
      const bool is_new = by_name.try_emplace(variable.name, entry).second;
      if (is_new && variable.is_numeric && IsTrueAngle(entry)) Consider(lon_lat, entry);
    }
  }
}

CfAxes::CfAxes(const CfFile& file, const SharedVariables& shared, const Variable* main)
    : file_(file), shared_(shared) {
  for (const Variable& variable : file.variables()) {
    const Coordinate entry{&file, &variable};
    if (!variable.is_numeric) continue;
    if (IsTrueAngle(entry)) Consider(lon_lat_, entry);
    if (variable.shape.size() == 1 && RoleByAttributes(entry, false) != 0)
      Consider(along_[variable.dimensions[0]], entry);
  }
  const std::vector<Coordinate> listed =
      main != nullptr ? ListedBy(*main) : std::vector<Coordinate>();
  FindRoles(listed);
  if (main == nullptr) return;
  // Other variables along those dimensions often leave the same coordinates unnamed.
  for (const Coordinate& line : listed) {
    if (line.variable->shape.size() != 1) continue;
    std::vector<Coordinate>& others = along_[line.variable->dimensions[0]];
    others.insert(others.begin(), line);
  }
  for (const auto* candidates : {&listed, &std::as_const(lon_lat_)}) {
    for (const Coordinate& plane : *candidates) {
      const char role = RoleOfListed(plane);
      if ((role == 'x' || role == 'y') && Fits(plane, *main)) TakeRolesFromPlane(plane);
    }
  }
  TakeNamedCoordinates(*main);
  OrderRemainingAxes(*main);
}

Coordinate CfAxes::Find(const std::string& name) const { return shared_.Find(name, &file_); }

Coordinate CfAxes::FindPlane(const Placement& grid, const std::string& name) const {
  const Coordinate found = Find(name);
  return found && IsOverPlane(found, grid) && found.IsAlong(grid.axes[0].dimension) &&
                 found.IsAlong(grid.axes[1].dimension)
             ? found
             : Coordinate();
}

char CfAxes::RoleOf(const std::string& dimension) const {
  const auto found = roles_.find(dimension);
  return found != roles_.end() ? found->second : '\0';
}

Coordinate CfAxes::OwnCoordinateOf(const std::string& dimension) const {
  const Variable* own = file_.CoordinateOf(dimension);
  return own != nullptr ? Coordinate{&file_, own} : Coordinate();
}

std::vector<Coordinate> CfAxes::ListedBy(const Variable& variable) const {
  std::vector<Coordinate> listed;
  for (const std::string& name : SplitWords(variable["coordinates"].text, " \t\r\n,")) {
    const Coordinate other = Find(name);
    // A scalar coordinate in another file describes only that file's variables.
    if (other && Fits(other, variable) && (other.file == &file_ || other.variable->Count() > 1))
      listed.push_back(other);
  }
  return listed;
}

// Whether each of the coordinate's dimensions has one index, or is the variable's too.
bool CfAxes::Fits(const Coordinate& coordinate, const Variable& variable) const {
  const Variable& own = *coordinate.variable;
  for (size_t at = 0; at < own.shape.size(); ++at) {
    const auto place =
        std::ranges::find(variable.dimensions, own.dimensions[at]) - variable.dimensions.begin();
    const bool is_shared =
        place < std::ssize(variable.shape) && variable.shape[place] == own.shape[at];
    const bool is_single = own.shape[at] == 1 && (place == std::ssize(variable.shape) ||
                                                  RoleOf(own.dimensions[at]) == 't');
    if (!is_shared && !is_single) return false;
  }
  return own.is_numeric && own.Count() > 0;
}

// Whether it varies along x or y, and not along z.
bool CfAxes::IsOverPlane(const Coordinate& coordinate, const Placement& placed) const {
  const auto varies = [&](int axis) {
    return placed.axes[axis].size > 1 && coordinate.IsAlong(placed.axes[axis].dimension);
  };
  return Fits(coordinate, *placed.variable) && (varies(0) || varies(1)) && !varies(2);
}

void CfAxes::FindRoles(const std::vector<Coordinate>& listed) {
  const auto role_of = [&](const std::string& dimension) {
    if (const Coordinate own = OwnCoordinateOf(dimension)) {
      if (const char role = RoleByAttributes(own, true)) return role;
    }
    // An unstructured mesh, or a list of stations, has its longitudes and latitudes along one
    // dimension.
    std::string roles;
    for (const Coordinate& other : listed) {
      if (other.variable->dimensions == std::vector{dimension}) roles += RoleOfListed(other);
    }
    std::erase(roles, '\0');
    if (roles.empty() && RoleByName(dimension) != 0) return RoleByName(dimension);
    if (roles.empty()) {
      for (const Coordinate& other : along_[dimension]) roles += RoleByAttributes(other, false);
    }
    const bool is_agreed = !roles.empty() && roles.find_first_not_of(roles[0]) == std::string::npos;
    return is_agreed ? roles[0] : '\0';
  };
  for (const Variable& variable : file_.variables()) {
    for (const std::string& dimension : variable.dimensions) {
      if (!roles_.contains(dimension)) roles_[dimension] = role_of(dimension);
    }
  }
}

// The dimensions of a two-dimensional coordinate are x and y. If nothing says which, x is the last.
void CfAxes::TakeRolesFromPlane(const Coordinate& plane) {
  std::vector<std::string> both = plane.variable->dimensions;
  std::erase_if(both, [&](const std::string& dimension) { return RoleOf(dimension) == 't'; });
  if (both.size() != 2) return;
  char& slow = roles_[both[0]];
  char& fast = roles_[both[1]];
  if (slow == 'z' || fast == 'z') return;
  if (fast == 0) fast = slow == 'x' ? 'y' : 'x';
  if (slow == 0) slow = fast == 'x' ? 'y' : 'x';
}

void CfAxes::TakeNamedCoordinates(const Variable& main) {
  const std::vector<std::string>& names = file_.options().coordinate_variables;
  for (size_t axis = 0; axis < names.size(); ++axis) {
    const Coordinate named = named_.at(axis) = Find(names[axis]);
    if (!named) throw Error("CoordinateVariables: there is no variable ", Quoted(names[axis]), ".");
    const std::vector<std::string>& dimensions = named.variable->dimensions;
    if (dimensions.empty() || !Fits(named, main)) {
      throw Error("CoordinateVariables: ", named.NameAndFile(), " must have numbers along some of ",
                  "the dimensions of ", file_.Name(main), ", which are ",
                  QuotedList(main.dimensions), ", and be of their sizes.");
    }
    if (dimensions.size() == 1) {
      roles_[dimensions[0]] = "xyz"[axis];
    } else if (axis < 2) {
      TakeRolesFromPlane(named);
    } else {
      const auto levels =
          std::ranges::find_if(dimensions.rbegin(), dimensions.rend(),
                               [&](auto& one) { return RoleOf(one) == 0 || RoleOf(one) == 'z'; });
      if (levels != dimensions.rend()) roles_[*levels] = 'z';
    }
  }
}

void CfAxes::OrderRemainingAxes(const Variable& main) {
  std::vector<std::string> free;
  std::vector<std::string> unknown;
  std::string unused = "xyz";
  for (size_t at = 0; at < main.shape.size(); ++at) {
    if (FixedIndex(file_, main, at)) continue;
    free.push_back(main.dimensions[at]);
    if (RoleOf(free.back()) == 0 && main.shape[at] != 1) unknown.push_back(free.back());
    std::erase(unused, RoleOf(free.back()));
  }
  const auto is_along_unknown = [&](const Coordinate& angle) {
    return angle.variable->shape.size() == 1 &&
           std::ranges::count(unknown, angle.variable->dimensions[0]) > 0;
  };
  if (!main["mesh"].text.empty() || std::ranges::count_if(lon_lat_, is_along_unknown) > 1) {
    throw Error(
        file_.Name(main), " is on an unstructured mesh or a list of points, and the ",
        "files do not say how the points are joined. Add the one that has the mesh to FileName.");
  }
  const std::string order = Lowered(file_.options().axis_order);
  if (!order.empty()) {
    if (ParseAxisOrder(order).components >= 0 || order.size() != free.size()) {
      throw Error("AxisOrder is ", Quoted(order),
                  ", but needs one of x, y, z and t for each dimension of ", file_.Name(main), ": ",
                  QuotedList(free), ".");
    }
    for (size_t at = 0; at < free.size(); ++at) roles_[free[at]] = order[at];
  } else if (unused == "xyz" && unknown.size() <= 3) {
    for (size_t at = 0; at < unknown.size(); ++at)
      roles_[unknown[at]] = unused[unknown.size() - 1 - at];
    guessed_ = unknown;
  } else if (!unknown.empty()) {
    throw Error(
        file_.Name(main), " has the dimension ", Quoted(unknown[0]),
        ", which is not known as an axis. Choose one of its indices with FixedIndices, as in [",
        Quoted(unknown[0]), ", \"0\"], or set AxisOrder.");
  }
}

// The dimension's own coordinate, unless an auxiliary one says more.
Coordinate CfAxes::CoordinateAlong(const std::string& dimension, int axis,
                                   const std::vector<Coordinate>& listed) const {
  const auto is_along = [&](const Coordinate& other) {
    return other && other.variable->dimensions == std::vector{dimension};
  };
  if (is_along(named_[axis])) return named_[axis];
  Coordinate best = OwnCoordinateOf(dimension);
  const auto consider = [&](const Coordinate& other) {
    if (is_along(other) && RoleOfListed(other) == "xyz"[axis] &&
        WorthOf(other, axis) > WorthOf(best, axis))
      best = other;
  };
  std::ranges::for_each(listed, consider);
  const auto unlisted = along_.find(dimension);
  if (unlisted != along_.end() && WorthOf(best, axis) < Worth::kPhysical)
    std::ranges::for_each(unlisted->second, consider);
  return WorthOf(best, axis) == Worth::kNone || IsOneMissingValue(best) ? Coordinate() : best;
}

// Nothing unless there is one longitude and one latitude, which together cover the plane.
CoordinatePair CfAxes::OnlyLonLat(std::span<const Coordinate> candidates,
                                  const Placement& placed) const {
  for (const bool is_curved : {true, false}) {
    std::array<std::vector<Coordinate>, 2> found;
    for (const Coordinate& other : candidates) {
      if (!IsTrueAngle(other) || !IsOverPlane(other, placed)) continue;
      const int which = IsLongitude(other) ? 0 : 1;
      const bool crosses = other.IsAlong(placed.axes[1 - which].dimension);
      if (other.IsAlong(placed.axes[which].dimension) && crosses == is_curved &&
          other != placed.axes[which].coordinate)
        found[which].push_back(other);
    }
    if (found[0].size() == 1 && found[1].size() == 1) return {found[0][0], found[1][0]};
  }
  return {};
}

void CfAxes::AddPlanes(const std::vector<Coordinate>& listed, Placement& placed) const {
  if (placed.axes[0].size < 2 && placed.axes[1].size < 2) return;
  const bool are_axes_named =
      named_[0] && named_[0] == placed.axes[0].coordinate && named_[1] == placed.axes[1].coordinate;
  if (named_[0] && !are_axes_named) {
    if (!IsOverPlane(named_[0], placed) || !IsOverPlane(named_[1], placed)) return;
    const bool are_angles = IsInDegrees(named_[0]) || IsLongitude(named_[0]);
    (are_angles ? placed.lon_lat : placed.x_y) = CoordinatePair{named_[0], named_[1]};
    placed.axes[0].coordinate = placed.axes[1].coordinate = {};
    return;
  }
  if (are_axes_named && IsTrueAngle(named_[0])) return;
  for (const auto* candidates : {&listed, &lon_lat_, &shared_.lon_lat}) {
    if (!placed.lon_lat[0]) placed.lon_lat = OnlyLonLat(*candidates, placed);
  }
  if (placed.lon_lat[0] || are_axes_named ||
      WorthOf(placed.axes[0].coordinate, 0) == Worth::kPhysical)
    return;
  CoordinatePair lengths;
  for (const Coordinate& other : listed) {
    const char role = RoleOfListed(other);
    if ((role == 'x' || role == 'y') && !IsTrueAngle(other) && FindPlane(placed, other.name()))
      lengths[role - 'x'] = other;
  }
  if (lengths[0] && lengths[1]) placed.x_y = lengths;
}

void CfAxes::AddVertical(const std::vector<Coordinate>& listed, Placement& placed) const {
  const CfAxis& levels = placed.axes[2];
  const auto is_layered = [&](const Coordinate& other) {
    return other && other.variable->shape.size() > 1 && other.IsAlong(levels.dimension);
  };
  if (levels.size > 1) {
    if (is_layered(named_[2])) placed.heights = named_[2];
    if (named_[2] || WorthOf(levels.coordinate, 2) >= Worth::kPhysical) return;
    for (const Coordinate& other : listed) {
      if (is_layered(other) && RoleOfListed(other) == 'z' && WorthOf(other, 2) >= Worth::kPhysical)
        placed.heights = other;
    }
    return;
  }
  if (levels.coordinate && levels.size == 1)
    placed.level = {levels.coordinate, levels.coordinate.Values()[0]};
  const Variable& variable = *placed.variable;
  for (size_t at = 0; at < variable.shape.size() && !placed.level; ++at) {
    if (RoleOf(variable.dimensions[at]) != 'z' || variable.shape[at] == 0) continue;
    const Coordinate fixed = CoordinateAlong(variable.dimensions[at], 2, listed);
    if (fixed && std::ssize(fixed.Values()) == variable.shape[at])
      placed.level = {fixed, fixed.Values()[placed.map.fixed[at]]};
  }
  for (const Coordinate& other : listed) {
    if (!placed.level && other.variable->Count() == 1 && RoleOfListed(other) == 'z' &&
        !IsOneMissingValue(other))
      placed.level = {other, other.Values()[0]};
  }
}

std::optional<Placement> CfAxes::Place(const Variable& variable) const {
  if (!variable.is_numeric) return std::nullopt;
  const std::vector<Coordinate> listed = ListedBy(variable);
  Placement placed{&file_, &variable, {.fixed = std::vector<int64_t>(variable.shape.size())}};
  for (size_t at = 0; at < variable.shape.size(); ++at) {
    const std::string& dimension = variable.dimensions[at];
    const char role = RoleOf(dimension);
    if (const auto index = FixedIndex(file_, variable, at)) {
      placed.map.fixed[at] = *index;
    } else if (role == 't' && (placed.map.time < 0 || placed.Records() == 1)) {
      placed.map.time = static_cast<int>(at);
    } else if (const int axis = role - 'x'; axis >= 0 && placed.axes[axis].size == 1) {
      const Coordinate along = CoordinateAlong(dimension, axis, listed);
      if (along && along.variable->shape[0] != variable.shape[at]) return std::nullopt;
      placed.axes[axis] = {dimension, variable.shape[at], along};
      if (variable.shape[at] > 1) placed.map.space[axis] = static_cast<int>(at);
    } else if (variable.shape[at] != 1) {
      return std::nullopt;
    }
  }
  // A section along a meridian or a parallel has the other angle as a scalar coordinate.
  for (const Coordinate& other : listed) {
    if (other.variable->Count() != 1 || !IsTrueAngle(other) || IsOneMissingValue(other)) continue;
    const int axis = IsLongitude(other) ? 0 : 1;
    const Coordinate& along = placed.axes[1 - axis].coordinate;
    if (placed.axes[axis].dimension.empty() && along && IsTrueAngle(along))
      placed.axes[axis].coordinate = other;
  }
  AddPlanes(listed, placed);
  AddVertical(listed, placed);
  return placed;
}

}  // namespace sluice
