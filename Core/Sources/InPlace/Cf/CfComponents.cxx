#include "Core/Sources/InPlace/Cf/CfComponents.h"

#include "Core/Base/Words.h"
#include "Core/Sources/InPlace/Velocity.h"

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
constexpr std::string_view kThirdComponentsOfAir =
    "lagrangian_tendency_of_air_pressure upward_air_velocity downward_air_velocity "
    "vertical_air_velocity_expressed_as_tendency_of_pressure";
constexpr std::string_view kThirdComponentsOfSea =
    "upward_sea_water_velocity downward_sea_water_velocity";

// Pairs of a word in a first component's name and the word that replaces it in the second's.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kCounterparts{
    {{"east", "north"}, {"East", "North"}, {"zonal", "meridional"}, {"_x_", "_y_"}, {"x_", "y_"}}};

// More velocities than this in one set of files are not looked for.
constexpr size_t kMostVelocities = 64;

using NameSet = std::vector<std::string>;

bool HasPart(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// The name of the matching second component; empty if `name` is not a first component's.
std::string CounterpartOf(std::string name) {
  for (const auto& [first, second] : kCounterparts) {
    const size_t at = name.find(first);
    if (at != std::string::npos && (first != "x_" || at == 0))
      return name.replace(at, first.size(), second);
  }
  return {};
}

// The name's digits, or else the name without them.
std::string PartOfName(std::string name, bool digits) {
  std::erase_if(name, [&](char letter) { return (letter >= '0' && letter <= '9') != digits; });
  return name;
}

// Whether two names give different heights, as u10 and v100 do. Names that differ only in their
// digits, such as var33 and var34, are mere codes.
bool NameOtherHeights(const std::string& a, const std::string& b) {
  const std::string first = PartOfName(a, true);
  const std::string second = PartOfName(b, true);
  return !first.empty() && !second.empty() && first != second &&
         PartOfName(a, false) != PartOfName(b, false);
}

// The values of the component's vertical coordinates that have a single level.
std::vector<double> SingleLevelsOf(const Coordinate& component) {
  NameSet names = SplitWords(component.Attribute("coordinates"));
  std::ranges::copy(component.variable->dimensions, std::back_inserter(names));
  std::vector<double> levels;
  for (const std::string& name : names) {
    const Coordinate other{component.file, component.file->Find(name)};
    if (other && other.variable->is_numeric && other.variable->Count() == 1 &&
        RoleByAttributes(other, true) == 'z' && std::isfinite(other.Values()[0]))
      levels.push_back(other.Values()[0]);
  }
  return levels;
}

// Ranks a candidate for another component of `first`. The greatest likeness wins.
auto LikenessOf(const Coordinate& first, const Coordinate& other) {
  const std::string& a = first.name();
  const std::string& b = other.name();
  const auto start = std::ranges::mismatch(a, b).in1 - a.begin();
  const auto end = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
  return std::tuple(first.variable->shape.size() == other.variable->shape.size(),
                    SingleLevelsOf(first) == SingleLevelsOf(other),
                    first.variable->dimensions == other.variable->dimensions, CounterpartOf(a) == b,
                    PartOfName(a, true) == PartOfName(b, true),
                    PartOfName(first.Attribute("long_name"), true) ==
                        PartOfName(other.Attribute("long_name"), true),
                    first.Attribute("cell_methods") == other.Attribute("cell_methods"),
                    start + end);
}

class ComponentFinder {
 public:
  explicit ComponentFinder(std::span<const CfFile> files) {
    for (const CfFile& file : files) {
      for (const Variable& variable : file.variables()) {
        if (!variable.is_numeric || variable.shape.size() < 2 ||
            !file.options().Wants(variable.name) ||
            !by_name_.try_emplace(variable.name, Coordinate{&file, &variable}).second)
          continue;
        names_.push_back(variable.name);
        const std::string& standard = variable["standard_name"].text;
        NameSet& alike = by_standard_name_[standard.substr(0, standard.find("_at_u_location"))
                                               .substr(0, standard.find("_at_v_location"))];
        if (alike.size() < kMostVelocities) alike.push_back(variable.name);
      }
    }
  }

  [[nodiscard]] const NameSet& names() const { return names_; }

  CfComponents Find(Interpretation& found) const {
    std::vector<NameSet> sets;
    for (const std::string& standard : SplitWords(kFirstComponents)) AddPairs(standard, sets);
    std::ranges::copy(UsualComponents(names_), std::back_inserter(sets));
    AddUncommonPairs(sets);
    if (sets.empty()) return {};
    const auto worth = [&](const NameSet& set) {
      const Variable& first = *Of(set[0]).variable;
      return std::tuple(!AreApart(set), first.shape.size(),
                        first.dimensions == Of(set[1]).variable->dimensions);
    };
    std::ranges::stable_sort(sets, std::greater(), worth);
    const NameSet& chosen = sets[0];
    if (NameOtherHeights(chosen[0], chosen[1])) {
      throw Error(
          Of(chosen[0]).NameAndFile(), " and ", Of(chosen[1]).NameAndFile(),
          " seem to be at different heights. Set VectorComponents to two that belong together.");
    }
    for (const NameSet& set : sets) {
      if (set[0] == chosen[0] || worth(set) < worth(chosen)) continue;
      const std::string remark = Text(Quoted(set[0]), " and ", Quoted(set[1]),
                                      " are a velocity too. Set VectorComponents to choose.");
      if (Of(set[0]).Attribute("standard_name") == Of(chosen[0]).Attribute("standard_name")) {
        found.Warn(remark);
      } else if (std::ranges::count(found.notes, remark) == 0) {
        found.Note(remark);
      }
    }
    return {{chosen[0], chosen[1]}, ThirdComponents(sets)};
  }

 private:
  [[nodiscard]] const Coordinate& Of(const std::string& name) const { return by_name_.at(name); }

  [[nodiscard]] NameSet WithStandardName(const std::string& standard) const {
    const auto found = by_standard_name_.find(standard);
    return found != by_standard_name_.end() && !standard.empty() ? found->second : NameSet();
  }

  [[nodiscard]] NameSet LikestFirst(NameSet names, const Coordinate& first) const {
    std::ranges::stable_sort(names, std::greater(),
                             [&](const std::string& name) { return LikenessOf(first, Of(name)); });
    return names;
  }

  [[nodiscard]] bool AreApart(const NameSet& set) const {
    const std::vector<double> first = SingleLevelsOf(Of(set[0]));
    const std::vector<double> second = SingleLevelsOf(Of(set[1]));
    return NameOtherHeights(set[0], set[1]) ||
           (!first.empty() && !second.empty() && first != second);
  }

  void AddPairs(const std::string& standard, std::vector<NameSet>& sets) const {
    const NameSet firsts = WithStandardName(standard);
    for (const std::string& name : firsts) {
      const NameSet seconds = LikestFirst(WithStandardName(CounterpartOf(standard)), Of(name));
      if (seconds.empty() ||
          Of(seconds[0]).variable->shape.size() != Of(name).variable->shape.size())
        continue;
      // A component whose own partner is absent must not take another's.
      if (LikestFirst(firsts, Of(seconds[0]))[0] == name || CounterpartOf(name) == seconds[0])
        sets.push_back({name, seconds[0]});
    }
  }

  // Any two speeds whose names or standard names differ as east does from north.
  void AddUncommonPairs(std::vector<NameSet>& sets) const {
    const auto is_taken = [&](const std::string& name) {
      return std::ranges::any_of(sets, [&](const NameSet& set) { return set[0] == name; });
    };
    for (const std::string& name : names_) {
      if (sets.size() >= kMostVelocities) return;
      const std::string& standard = Of(name).Attribute("standard_name");
      const bool has_named_partner = by_name_.contains(CounterpartOf(name));
      if ((CounterpartOf(standard).empty() && !has_named_partner) || !Of(name).IsIn(kSpeed) ||
          HasPart(standard, " ") || is_taken(name))
        continue;
      AddPairs(standard, sets);
      if (has_named_partner && !is_taken(name)) sets.push_back({name, CounterpartOf(name)});
    }
  }

  // A variable called w may as well be a mixing ratio.
  [[nodiscard]] bool MayBeVertical(const Coordinate& third, const Coordinate& first) const {
    const std::string& standard = third.Attribute("standard_name");
    if (!standard.empty())
      return HasPart(standard, "veloc") || HasPart(standard, "wind") ||
             HasPart(standard, "tendency");
    return !HasPart(third.Units(), "kg") && !NameOtherHeights(first.name(), third.name());
  }

  [[nodiscard]] NameSet ThirdComponents(const std::vector<NameSet>& sets) const {
    const Coordinate& first = Of(sets[0][0]);
    const bool is_air = HasPart(first.Attribute("standard_name"), "wind");
    const std::string standards = Text(IsOfTheSea(*first.variable) ? "" : kThirdComponentsOfAir,
                                       " ", is_air ? "" : kThirdComponentsOfSea);
    NameSet thirds;
    for (const std::string& standard : SplitWords(standards))
      std::ranges::copy(LikestFirst(WithStandardName(standard), first), std::back_inserter(thirds));
    NameSet usual;
    for (const NameSet& set : sets) {
      if (set[0] == first.name() && set.size() > 2) usual.push_back(set[2]);
    }
    for (const std::string& name : names_) {
      if (IsAmong(Lowered(name), "omega wap") && Of(name).IsIn(kPressureRate))
        usual.push_back(name);
    }
    std::ranges::copy_if(usual, std::back_inserter(thirds),
                         [&](const std::string& name) { return MayBeVertical(Of(name), first); });
    return thirds;
  }

  NameSet names_;  // In the files' order.
  std::map<std::string, Coordinate> by_name_;
  std::map<std::string, NameSet> by_standard_name_;
};

ComponentDirections DirectionOf(const Variable& component, std::string_view compass, char axis) {
  using enum ComponentDirections;
  // cfgrib calls every wind eastward, but keeps GRIB's own flag for the direction as an attribute.
  for (const double is_relative : component["GRIB_uvRelativeToGrid"].numbers)
    return is_relative != 0 ? kGridAxes : kEastNorth;
  const std::string letter(1, axis);
  const std::string grid_words = Text(letter, axis == 'x' ? " xi i" : " eta j", " grid v", letter,
                                      " u", letter, " vel", letter, " velocity", letter);
  for (const std::string& text :
       {component["standard_name"].text, component.name, component["long_name"].text}) {
    const NameSet words = SplitWords(Lowered(text), " _-,.()");
    const auto has = [&](const std::string& wanted) {
      return std::ranges::any_of(words,
                                 [&](const std::string& word) { return IsAmong(word, wanted); });
    };
    if (has(grid_words)) return kGridAxes;
    if (has(Text(compass, " ", compass, "ward"))) return kEastNorth;
  }
  // NEMO's own names are of components along its axes.
  return IsAmong(Lowered(component.name), "vozocrtx vomecrty") ? kGridAxes : kAuto;
}

}  // namespace

CfComponents FindCfComponents(std::span<const CfFile> files, Interpretation& found) {
  const ComponentFinder finder(files);
  const NameSet& named = files[0].options().vector_components;
  if (named.empty()) return finder.Find(found);
  CheckComponents(named, finder.names());
  return {{named[0], named[1]}, {named.begin() + 2, named.end()}};
}

ComponentDirections DirectionsOf(const Variable& first, const Variable& second) {
  const ComponentDirections directions = DirectionOf(first, "east", 'x');
  return directions == DirectionOf(second, "north", 'y') ? directions : ComponentDirections::kAuto;
}

}  // namespace sluice
