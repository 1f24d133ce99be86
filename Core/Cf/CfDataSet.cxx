#include "Core/Cf/CfDataSet.h"

#include <set>

#include "Core/Base/Words.h"
#include "Core/Cf/CfTimes.h"
#include "Core/Cf/CfVelocity.h"
#include "Core/Cf/CfVertical.h"

namespace sluice {
namespace {

// No variable can have this in its name.
std::string NameOfTerm(const std::string& term) { return Text("/", term); }

class CfDataSet {
 public:
  CfDataSet(SourceFiles& sources, const InPlaceOptions& options) : options_(options) {
    for (uint32_t number = 0; number < options.files.size(); ++number) {
      files_.emplace_back(OpenedFile{&sources, number, options.open_netcdf}, options);
    }
    velocity_ = FindCfVelocity(files_, found_);
  }

  Interpretation Interpret() && {
    CheckNamesOfOptions();
    if (!FindGrid()) return std::move(found_);
    formula_ = VerticalFormula::Of(*grid_);
    VerticalAxis vertical = AddCfGrid(*grid_, roles_[grid_->file - files_.data()],
                                      formula_.has_value(), !velocity_.empty(), found_);
    FindArrays();
    if (formula_) FindTerms();
    AddSeries();
    if (formula_) vertical = AddHeights();
    if (!velocity_.empty()) AddCfVelocity(Components(), vertical, found_);
    return std::move(found_);
  }

 private:
  void CheckNamesOfOptions() const {
    std::set<std::string> variables;
    std::set<std::string> dimensions;
    for (const CfFile& file : files_) {
      for (const Variable& variable : file.variables()) {
        variables.insert(variable.name);
        dimensions.insert(variable.dimensions.begin(), variable.dimensions.end());
      }
    }
    for (const auto& [name, unused] : options_.units) {
      if (!variables.contains(name)) throw Error("Units: there is no variable ", Quoted(name), ".");
    }
    for (const auto& [name, unused] : options_.fixed_indices) {
      if (!dimensions.contains(name))
        throw Error("FixedIndices: there is no dimension ", Quoted(name), ".");
    }
  }

  // A component of the velocity, or else the largest that is wanted and holds no cell's bounds.
  [[nodiscard]] const Variable* MainVariableOf(const CfFile& file) const {
    for (const std::string& name : velocity_) {
      if (const Variable* component = file.Find(name)) return component;
    }
    std::set<std::string> bounds;
    for (const Variable& variable : file.variables()) bounds.insert(variable["bounds"].text);
    const Variable* largest = nullptr;
    for (const Variable& variable : file.variables()) {
      if (!variable.is_numeric || variable.shape.size() < 2 || bounds.contains(variable.name) ||
          !options_.Wants(variable.name))
        continue;
      if (largest == nullptr || variable.Count() > largest->Count()) largest = &variable;
    }
    return largest;
  }

  bool FindGrid() {
    const Variable nothing;
    for (const CfFile& file : files_) {
      const Variable* main = MainVariableOf(file);
      const bool may_be_grid = main != nullptr && (velocity_.empty() || main->name == velocity_[0]);
      roles_.push_back(FindRoles(file, main != nullptr ? *main : nothing, found_));
      if (!may_be_grid ||
          (grid_ && (!velocity_.empty() || main->shape.size() <= grid_->variable->shape.size())))
        continue;
      grid_ = Place(file, roles_.back(), *main);
      if (!grid_)
        throw Error(file.Name(*main),
                    " has two dimensions along one axis. Set AxisOrder or FixedIndices.");
    }
    return grid_.has_value();
  }

  void FindArrays() {
    std::map<std::string, Placement> first_seen;
    std::map<std::string, std::string> left_out;
    for (size_t number = 0; number < files_.size(); ++number) {
      const CfFile& file = files_[number];
      for (const Variable& variable : file.variables()) {
        if (!variable.is_numeric || variable.shape.size() < 2 || !options_.Wants(variable.name))
          continue;
        const auto placed = Place(file, roles_[number], variable);
        if (!placed || !IsOnGridOf(*grid_, *placed)) {
          left_out[variable.name] = file.path();
          continue;
        }
        const Placement& first = first_seen.try_emplace(variable.name, *placed).first->second;
        const auto [a, b] = std::pair(ParseUnit(first.file->UnitsOf(*first.variable)),
                                      ParseUnit(file.UnitsOf(variable)));
        if (a && b && (a->in_si != b->in_si))
          throw Error(placed->Name(), " has other units than ", first.Name(), ".");
        arrays_.push_back(*placed);
      }
    }
    std::vector<std::string> names;
    for (const auto& [name, path] : left_out) {
      if (first_seen.contains(name))
        throw Error(Quoted(name), " in ", Quoted(path), " is on another grid than ",
                    first_seen[name].Name(), ".");
      if (std::ranges::count(velocity_, name) > 0) {
        throw Error(
            Quoted(name), " in ", Quoted(path), " is not on the grid of ", grid_->Name(),
            ". Staggered components are not supported: set ",
            "VectorComponents to variables that are on one grid, or choose others with Variables.");
      }
      names.push_back(name);
    }
    if (!names.empty())
      found_.notes.push_back(
          Text("Left out, for their other dimensions: ", QuotedList(names), "."));
  }

  void FindTerms() {
    for (const auto& [term, name] : formula_->terms()) {
      for (size_t number = 0; number < files_.size(); ++number) {
        const Variable* variable = files_[number].Find(name);
        const auto placed =
            variable != nullptr ? Place(files_[number], roles_[number], *variable) : std::nullopt;
        if (placed && IsOnGridOf(*grid_, *placed, true)) terms_.emplace_back(term, *placed);
      }
      if (!terms_.empty() && terms_.back().first == term) continue;
      throw Error("The formula_terms of ", grid_->file->Name(*grid_->axes[2].coordinate), " need ",
                  Quoted(name),
                  " on the same grid. Add the file that has it to FileName, or choose one level "
                  "with FixedIndices.");
    }
  }

  void AddSeries() {
    std::vector<Placement> all = arrays_;
    for (const auto& [term, placed] : terms_) all.push_back(placed);
    const CfTimes times(all);
    Series series;
    for (const Placement& placed : arrays_) {
      series.Add(placed.file->View(*placed.variable, placed.map), placed.file->path(),
                 times.Of(placed));
    }
    for (const auto& [term, placed] : terms_) {
      LazyArray array = VerticalFormula::ViewOfTerm(placed);
      array.info.name = NameOfTerm(term);
      series.Add(std::move(array), placed.file->path(), times.Of(placed));
    }
    series.Finish(options_.times, found_);
    const auto has_speed = [](const Placement& placed) {
      return ParseUnit(placed.file->UnitsOf(*placed.variable)).value_or(Unit()).dimension == kSpeed;
    };
    times.Describe(!velocity_.empty(), std::ranges::any_of(Components(), has_speed), found_);
    found_.notes.emplace_back(
        "Fill values, missing values and those out of their valid range are NaN, and stop "
        "particles.");
  }

  VerticalAxis AddHeights() {
    std::string name = formula_->gives_pressure() ? "air_pressure" : "height";
    while (found_.Find(name) != nullptr) name += "_computed";
    LazyArray heights = formula_->Compute(name, [&](const std::string& term) {
      if (const LazyArray* array = found_.Find(NameOfTerm(term))) return *array;
      throw Error(Quoted(formula_->terms().at(term)), " has no values.");
    });
    std::erase_if(found_.arrays,
                  [](const LazyArray& array) { return array.info.name.starts_with('/'); });
    found_.arrays.push_back(std::move(heights));
    found_.conventions.vertical = name;
    found_.conventions.vertical_unit = 1;
    found_.notes.push_back(Text("In place of those levels, z is ", Quoted(name),
                                formula_->gives_pressure() ? ", in Pa" : ", in m upward",
                                ", from their formula_terms."));
    return {formula_->gives_pressure() ? kPressure : kLength, !formula_->gives_pressure()};
  }

  [[nodiscard]] std::vector<Placement> Components() const {
    std::vector<Placement> components;
    for (const std::string& name : velocity_) {
      components.push_back(*std::ranges::find(
          arrays_, name, [](const Placement& placed) { return placed.variable->name; }));
    }
    return components;
  }

  const InPlaceOptions& options_;
  Interpretation found_{"NetCDF"};
  std::vector<CfFile> files_;
  std::vector<AxisRoles> roles_;
  std::vector<std::string> velocity_;
  std::optional<Placement> grid_;
  std::optional<VerticalFormula> formula_;
  std::vector<Placement> arrays_;
  std::vector<std::pair<std::string, Placement>> terms_;
};

}  // namespace

Interpretation InterpretNetcdf(SourceFiles& files, const InPlaceOptions& options) {
  return CfDataSet(files, options).Interpret();
}

}  // namespace sluice
