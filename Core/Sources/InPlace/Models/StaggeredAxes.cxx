#include "Core/Sources/InPlace/Models/StaggeredAxes.h"

#include "Core/Base/Words.h"

namespace sluice {
namespace {

// The index at which a value would lie among others that rise or fall. Beyond their ends it goes on
// as the last two do.
double IndexAmong(const std::vector<double>& values, double value) {
  const double sign = values.back() < values.front() ? -1 : 1;
  size_t below = 0;
  while (below + 2 < values.size() && sign * values[below + 1] <= sign * value) ++below;
  return static_cast<double>(below) + (value - values[below]) / (values[below + 1] - values[below]);
}

// How many cells after the first of `centres` the first of `axis` is.
std::optional<double> CellsApart(const CfAxis& axis, const CfAxis& centres) {
  if (!axis.coordinate || !centres.coordinate || axis.size < 2 || centres.size < 2 ||
      axis.coordinate.Units() != centres.coordinate.Units())
    return std::nullopt;
  const std::vector<double>& own = axis.coordinate.Values();
  const std::vector<double>& theirs = centres.coordinate.Values();
  if (!((own[1] - own[0]) * (theirs[1] - theirs[0]) > 0)) return std::nullopt;
  const double ahead = IndexAmong(theirs, own[0]);
  const double apart = ahead >= 0 ? ahead : -IndexAmong(own, theirs[0]);
  const auto most = static_cast<double>(std::max(axis.size, centres.size));
  return std::abs(apart) < most ? std::optional(apart) : std::nullopt;
}

}  // namespace

// SGRID lists them as "xi_rho: xi_psi (padding: both) eta_rho: ...".
StaggeredAxes::StaggeredAxes(const SharedVariables& shared, const Coordinate& component)
    : shared_(shared) {
  topology_ = shared.Find(component.Attribute("grid"), component.file);
  for (const auto& [name, other] : shared.by_name) {
    if (!topology_ && other.Attribute("cf_role") == "grid_topology") topology_ = other;
  }
  if (!topology_) return;
  const auto words_of = [&](const char* attribute) {
    return SplitWords(topology_.Attribute(attribute), " \t\r\n:(),");
  };
  const std::vector<std::string> nodes = words_of("node_dimensions");
  for (size_t at = 0; at < std::min<size_t>(nodes.size(), 3); ++at) roles_[nodes[at]] = "xyz"[at];
  for (const char* attribute : {"face_dimensions", "volume_dimensions", "vertical_dimensions",
                                "edge1_dimensions", "edge2_dimensions"}) {
    const std::vector<std::string> words = words_of(attribute);
    const bool is_vertical = attribute[1] == 'e';
    for (size_t at = 0; at + 1 < words.size(); ++at) {
      const bool is_padded = at + 3 < words.size() && words[at + 2] == "padding";
      const std::string& node = words[at + 1];
      if (is_vertical && is_padded) roles_[node] = 'z';
      if (!roles_.contains(node) || (!is_padded && attribute[0] != 'e') || words[at] == "padding")
        continue;
      if (!is_padded) {
        // An edge's dimension with no padding is the nodes' under another name.
        if (!roles_.contains(words[at]) && padded_.contains(node))
          padded_[words[at]] = padded_[node];
        if (!IsAmong(words[at], "none low high both")) roles_.try_emplace(words[at], roles_[node]);
        continue;
      }
      roles_[words[at]] = roles_[node];
      padded_.try_emplace(node, IsAmong(words[at + 3], "both low") ? 1 : 0);
      if (roles_[node] == 'z') interfaces_ = node;
    }
  }
}

char StaggeredAxes::RoleOf(const Coordinate& variable, const std::string& dimension) const {
  if (const auto known = roles_.find(dimension); known != roles_.end()) return known->second;
  const Coordinate own{variable.file, variable.file->CoordinateOf(dimension)};
  const char role = own ? RoleByAttributes(own, true) : '\0';
  return role != 0 ? role : RoleByName(dimension);
}

std::optional<Placement> StaggeredAxes::Learn(const Coordinate& variable) {
  const Variable& own = *variable.variable;
  std::string unused = "xyz";
  for (const std::string& dimension : own.dimensions)
    std::erase(unused, RoleOf(variable, dimension));
  for (size_t at = own.shape.size(); at-- > 0;) {
    const std::string& dimension = own.dimensions[at];
    const auto fixed = FixedIndex(*variable.file, own, at);
    char role = RoleOf(variable, dimension);
    if (role == 0 && !fixed && own.shape[at] > 1 && !unused.empty()) {
      role = unused[0];
      unused.erase(0, 1);
    }
    if (role != 0) roles_[dimension] = role;
    if (role == 'z' && fixed && !fixed_layer_) fixed_layer_ = {*fixed, own.shape[at]};
  }
  return Place(variable);
}

std::optional<Placement> StaggeredAxes::Place(const Coordinate& variable) const {
  const Variable& own = *variable.variable;
  if (!own.is_numeric) return std::nullopt;
  Placement placed{variable.file, &own, {.fixed = std::vector<int64_t>(own.shape.size())}};
  for (size_t at = 0; at < own.shape.size(); ++at) {
    const std::string& dimension = own.dimensions[at];
    const char role = RoleOf(variable, dimension);
    if (const auto index = FixedIndex(*variable.file, own, at)) {
      placed.map.fixed[at] = *index;
    } else if (role == 'z' && fixed_layer_ && fixed_layer_->second == own.shape[at]) {
      placed.map.fixed[at] = fixed_layer_->first;
    } else if (role == 't' && placed.map.time < 0) {
      placed.map.time = static_cast<int>(at);
    } else if (const int axis = role - 'x';
               axis >= 0 && placed.axes[axis].dimension.empty() && own.shape[at] > 0) {
      Coordinate along = shared_.Find(dimension, variable.file);
      if (along &&
          (!along.variable->is_numeric || along.variable->shape != std::vector{own.shape[at]}))
        along = {};
      placed.axes[axis] = {dimension, own.shape[at], along};
      if (own.shape[at] > 1) placed.map.space[axis] = static_cast<int>(at);
    } else if (own.shape[at] != 1) {
      return std::nullopt;
    }
  }
  return placed;
}

std::optional<double> StaggeredAxes::DeclaredShift(const CfAxis& faces, const CfAxis& centres,
                                                   int first_face) const {
  if (const auto padded = padded_.find(faces.dimension); padded != padded_.end())
    return padded->second;
  if (faces.coordinate) {
    for (const double shift : (*faces.coordinate.variable)["c_grid_axis_shift"].numbers) {
      if (faces.size == centres.size) return shift < 0 ? 0 : 1;
    }
  }
  if (first_face >= 0) return first_face;
  if (std::abs(faces.size - centres.size) == 1) return faces.size > centres.size ? 0 : 1;
  return std::nullopt;
}

// Coordinates that only number the faces and the centres tell how far apart two cut-outs start.
std::optional<double> StaggeredAxes::ShiftOf(const CfAxis& axis, const CfAxis& centres,
                                             bool is_on_faces, int first_face) const {
  constexpr double kRounding = 0.02;
  const std::optional<double> apart =
      axis.dimension != centres.dimension ? CellsApart(axis, centres) : std::nullopt;
  const double whole = std::round(apart.value_or(0));
  const bool is_between = apart && std::abs(*apart - whole) > kRounding;
  if (!is_on_faces) return is_between ? std::nullopt : std::optional(0.5 + whole);
  if (is_between) return std::floor(*apart) + 1;
  const std::optional<double> declared = DeclaredShift(axis, centres, first_face);
  return declared ? std::optional(*declared + whole) : std::nullopt;
}

}  // namespace sluice
