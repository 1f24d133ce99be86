#include "Core/Cf/CfVelocity.h"

#include "Core/Base/Words.h"
#include "Core/Formats/Velocity.h"

namespace sluice {
namespace {

// The standard names of first components, the likeliest first.
constexpr std::string_view kFirstComponents =
    "x_wind grid_eastward_wind eastward_wind sea_water_x_velocity x_sea_water_velocity "
    "eastward_sea_water_velocity surface_eastward_sea_water_velocity "
    "surface_geostrophic_eastward_sea_water_velocity geostrophic_eastward_sea_water_velocity "
    "geostrophic_eastward_wind baroclinic_eastward_sea_water_velocity "
    "barotropic_sea_water_x_velocity "
    "barotropic_eastward_sea_water_velocity sea_ice_x_velocity eastward_sea_ice_velocity";
constexpr std::string_view kThirdComponents =
    "lagrangian_tendency_of_air_pressure upward_air_velocity upward_sea_water_velocity "
    "vertical_air_velocity_expressed_as_tendency_of_pressure downward_sea_water_velocity";

// Grids whose axes are within a few degrees of east and north.
constexpr std::array kUprightProjections{"mercator", "utm", "latitude_longitude", "cylindrical"};

using VariablesByName = std::map<std::string, const Variable*>;

std::string SecondComponentOf(std::string standard) {
  const size_t east = standard.find("eastward");
  if (east != std::string::npos) return standard.replace(east, 4, "north");
  standard.at(standard.find("x_")) = 'y';
  return standard;
}

// Of several, the one that is likest `first`: of its rank, and with most of its letters in place.
const Variable* WithStandardName(const VariablesByName& variables, const std::string& standard,
                                 const Variable& first) {
  const Variable* best = nullptr;
  int64_t best_score = -1;
  for (const auto& [name, variable] : variables) {
    if (Trimmed((*variable)["standard_name"].text) != standard ||
        variable->shape.size() != first.shape.size())
      continue;
    int64_t score = name.size() == first.name.size() ? 1 : 0;
    for (size_t at = 0; at < std::min(name.size(), first.name.size()); ++at)
      score += name[at] == first.name[at] ? 1 : 0;
    if (score > std::exchange(best_score, std::max(best_score, score))) best = variable;
  }
  return best;
}

std::vector<std::vector<std::string>> ByStandardNames(const VariablesByName& variables) {
  std::vector<std::vector<std::string>> sets;
  for (const std::string& standard : SplitWords(kFirstComponents)) {
    for (const auto& [name, first] : variables) {
      const Variable* second =
          Trimmed((*first)["standard_name"].text) == standard
              ? WithStandardName(variables, SecondComponentOf(standard), *first)
              : nullptr;
      if (second != nullptr) sets.push_back({name, second->name});
    }
  }
  return sets;
}

// True east and north lie along the axes only on the globe itself.
void CheckDirections(const Placement& first, Interpretation& found) {
  const std::string& standard = (*first.variable)["standard_name"].text;
  const bool is_eastward =
      standard.find("eastward") != std::string::npos && !standard.starts_with("grid_");
  const bool is_named = !first.file->options().vector_components.empty();
  if (first.lon_lat[0] != nullptr) {
    if (is_eastward || (is_named && standard.empty())) return;
    throw Error(
        first.Name(), " is on a curvilinear grid, and ", standard.empty() ? "may be" : "is",
        " along the grid's own axes. Set VectorComponents to variables that point east and north.");
  }
  const Variable* mapping = first.file->Find((*first.variable)["grid_mapping"].text);
  const std::string projection =
      mapping != nullptr ? Lowered((*mapping)["grid_mapping_name"].text) : "";
  const bool is_rotated = projection.starts_with("rotated");
  if (!is_rotated && (found.conventions.IsGeographic() || projection.empty())) return;
  if (!is_rotated)
    found.notes.push_back(
        Text("Distances are those on the map, whose projection is ", projection, "."));
  if (!is_eastward) return;
  const auto is_upright = [&](const char* part) {
    return projection.find(part) != std::string::npos;
  };
  if (!is_named && (is_rotated || std::ranges::none_of(kUprightProjections, is_upright))) {
    throw Error(first.Name(), " points east, which on this ", projection,
                " grid is not along x. Set VectorComponents to variables along the grid's axes.");
  }
  found.notes.emplace_back("East and north are taken to lie along x and y.");
}

// Nothing if it cannot move a particle along z.
std::optional<double> VerticalScale(const Placement& third, const VerticalAxis& vertical,
                                    const Unit& horizontal) {
  const Variable& variable = *third.variable;
  Unit unit = third.file->UnitOf(variable, third.file->UnitsOf(variable), {kSpeed, kPressureRate});
  if (unit.dimension == kPureNumber)
    unit = vertical.dimension == kPressure ? Unit{1, kPressureRate} : horizontal;
  if ((unit.dimension == kPressureRate) != (vertical.dimension == kPressure)) return std::nullopt;
  const bool is_downward = unit.dimension == kPressureRate ||
                           variable["standard_name"].text.starts_with("downward") ||
                           Lowered(variable["positive"].text) == "down";
  return is_downward == vertical.grows_upward ? -unit.in_si : unit.in_si;
}

}  // namespace

std::vector<std::string> FindCfVelocity(std::span<const CfFile> files, Interpretation& found) {
  const InPlaceOptions& options = files[0].options();
  VariablesByName variables;
  std::vector<std::string> names;
  for (const CfFile& file : files) {
    for (const Variable& variable : file.variables()) {
      if (!variable.is_numeric || variable.shape.size() < 2 || !options.Wants(variable.name))
        continue;
      if (variables.try_emplace(variable.name, &variable).second) names.push_back(variable.name);
    }
  }
  if (!options.vector_components.empty()) {
    CheckComponents(options.vector_components, names);
    return options.vector_components;
  }
  const auto usual = UsualComponents(names);
  auto sets = ByStandardNames(variables);
  std::ranges::copy(usual, std::back_inserter(sets));
  if (sets.empty()) return {};
  const auto rank_of = [&](const std::vector<std::string>& set) {
    return variables[set[0]]->shape.size();
  };
  std::ranges::stable_sort(sets, std::greater(), rank_of);
  std::vector<std::string> chosen = sets[0];
  const Variable& first = *variables[chosen[0]];
  for (const std::string& standard : SplitWords(kThirdComponents)) {
    const Variable* third = WithStandardName(variables, standard, first);
    if (third != nullptr && chosen.size() == 2) chosen.push_back(third->name);
  }
  for (const auto& set : sets) {
    if (set[0] == chosen[0] && set.size() > chosen.size()) chosen.push_back(set[2]);
    if (set[0] == chosen[0] || rank_of(set) < rank_of(chosen)) continue;
    const std::string remark = Text(Quoted(set[0]), " and ", Quoted(set[1]),
                                    " are a velocity too. Set VectorComponents to choose.");
    if ((*variables[set[0]])["standard_name"].text == first["standard_name"].text) {
      found.Warn(remark);
    } else if (std::ranges::count(found.notes, remark) == 0) {
      found.notes.push_back(remark);
    }
  }
  return chosen;
}

void AddCfVelocity(std::vector<Placement> components, const VerticalAxis& vertical,
                   Interpretation& found) {
  const Placement first = components[0];
  const Conventions& conventions = found.conventions;
  const bool is_named = !first.file->options().vector_components.empty();
  const auto unit_of = [](const Placement& placed) {
    return placed.file->UnitOf(*placed.variable, placed.file->UnitsOf(*placed.variable), {kSpeed});
  };
  const Unit unit = unit_of(first);
  CheckDirections(first, found);
  const bool has_lengths = conventions.IsGeographic() || conventions.meters_per_length_unit > 0;
  if (unit.dimension != kSpeed &&
      (conventions.IsGeographic() || conventions.MetersPerLengthUnit() != 1 ||
       conventions.SecondsPerTimeUnit() != 1)) {
    found.Warn(first.Name(), " has no units, and is taken to be in m/s. Set Units to say.");
  }
  if (unit.dimension == kSpeed && !has_lengths) {
    found.Warn(Quoted(first.axes[0].dimension),
               " has no units, and is taken to be in metres. Set Units to say.");
  }
  Vec3 scales{unit.in_si, unit_of(components[1]).in_si, 0};
  if (components.size() == 3) {
    const bool is_unplaced =
        vertical.dimension == kPureNumber && has_lengths && first.axes[2].size > 1;
    const auto scale = is_unplaced ? std::nullopt : VerticalScale(components[2], vertical, unit);
    scales[2] = scale.value_or(0);
    const std::string misfit = Text(components[2].Name(), " does not have the units of ",
                                    Quoted(first.axes[2].dimension), " over a time");
    if (!scale && is_named)
      throw Error(misfit, ". Set Units, or leave it out of VectorComponents.");
    if (!scale && first.axes[2].size > 1)
      found.Warn(misfit, ", so it is left out of the velocity. Set Units if it should be in.");
    if (!scale) components.pop_back();
  }
  std::vector<std::string> names;
  for (const Placement& placed : components) names.push_back(placed.variable->name);
  AddVelocity(names, scales, is_named, found);
  if (names.size() == 2 && first.axes[2].size > 1)
    found.notes.emplace_back("It has no third component, so particles keep their z.");
  if (scales[2] < 0)
    found.notes.emplace_back("Its third component has the other sign, so as to point along z.");
  if (unit.dimension == kSpeed)
    found.notes.emplace_back(vertical.dimension == kPressure ? "It is in m/s, and along z in Pa/s."
                                                             : "It is in m/s.");
}

}  // namespace sluice
