#include "Core/Sources/InPlace/Cf/CfDataSet.h"

#include <set>

#include "Core/Base/Words.h"
#include "Core/Sources/InPlace/Cf/CfComponents.h"
#include "Core/Sources/InPlace/Cf/CfTimes.h"
#include "Core/Sources/InPlace/Cf/CfVelocity.h"
#include "Core/Sources/InPlace/Cf/CfVertical.h"
#include "Core/Sources/InPlace/Cf/StraightAxis.h"
#include "Core/Sources/InPlace/Models/StaggeredDataSet.h"
#include "Core/Sources/InPlace/Ugrid/UgridDataSet.h"

namespace sluice {
namespace {

// No variable can have a slash in its name, so the result clashes with none.
std::string NameOfTerm(const std::string& term) { return Text("/", term); }

std::vector<CfFile> OpenCfFiles(SourceFiles& sources, const InPlaceOptions& options) {
  std::vector<CfFile> files;
  for (uint32_t number = 0; number < options.files.size(); ++number)
    files.emplace_back(OpenedFile{&sources, number, options.open_netcdf}, options);
  return files;
}

class CfDataSet {
 public:
  CfDataSet(SourceFiles& sources, const InPlaceOptions& options)
      : options_(options), files_(OpenCfFiles(sources, options)), shared_(files_) {
    found_.format = files_[0].Format();
  }

  Interpretation Interpret() && {
    CheckNamesOfOptions();
    if (auto mesh = InterpretUgrid(files_, shared_)) return std::move(*mesh);
    if (auto staggered = InterpretStaggered(files_, shared_)) return std::move(*staggered);
    velocity_ = FindCfComponents(files_, found_);
    if (!FindGrid()) return std::move(found_);
    CheckGridSize(grid_->Points());
    CheckOptionsApply();
    formula_ = VerticalFormula::Of(*grid_);
    const StraightAxis z = ReadAxis(*grid_, 2);
    FindArrays();
    horizontal_ = AddHorizontal(*grid_, AxesOf(*grid_), z.values, found_);
    if (formula_) FindTerms();
    AddSeries();
    const VerticalAxis vertical = formula_ ? AddHeights() : DescribeLevels(z);
    if (HasVelocity()) {
      AddCfVelocity(Components(), horizontal_, vertical, found_);
    } else {
      found_.refusal.clear();
    }
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool HasVelocity() const { return !velocity_.horizontal.empty(); }
  [[nodiscard]] const CfAxes& AxesOf(const Placement& placed) const {
    return axes_[placed.file - files_.data()];
  }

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
      if (!variables.contains(name) && !dimensions.contains(name) && name != "time")
        throw Error("Units: there is no variable or dimension ", Quoted(name), ".");
    }
    const size_t coordinates = options_.coordinate_variables.size();
    if (coordinates == 1 || coordinates > 3)
      throw Error("CoordinateVariables needs 2 or 3 names, and has ", coordinates, ".");
    if (std::set(options_.coordinate_variables.begin(), options_.coordinate_variables.end())
            .size() < coordinates)
      throw Error("CoordinateVariables names one variable twice.");
    for (const auto& [name, unused] : options_.fixed_indices) {
      if (!dimensions.contains(name))
        throw Error("FixedIndices: there is no dimension ", Quoted(name), ".");
    }
  }

  void CheckOptionsApply() {
    const InPlaceOptions unset;
    const bool has_even_axis = std::ranges::any_of(
        grid_->axes, [](const CfAxis& axis) { return !axis.coordinate && axis.size > 1; });
    const bool is_placed = options_.origin != unset.origin || options_.spacing != unset.spacing;
    if (is_placed && !has_even_axis)
      found_.Warn("Origin and Spacing do not apply to NetCDF dimensions that have coordinates.");
    const std::vector<std::string>& named = options_.coordinate_variables;
    for (size_t axis = 0; axis < named.size(); ++axis) {
      const std::array used{grid_->axes[axis].coordinate,
                            axis < 2 ? grid_->lon_lat[axis] : grid_->heights,
                            axis < 2 ? grid_->x_y[axis] : Coordinate()};
      const auto is_it = [&](const Coordinate& one) { return one && one.name() == named[axis]; };
      if (std::ranges::any_of(used, is_it) || (axis == 2 && grid_->axes[2].size == 1)) continue;
      throw Error("CoordinateVariables: ", Quoted(named[axis]), " cannot be the ",
                  std::string(1, "xyz"[axis]), " of ", grid_->Name(),
                  ". Give x, y and perhaps z in that order. x and y may vary along each other, but "
                  "not along z.");
    }
    const std::vector<std::string>& guessed = AxesOf(*grid_).guessed();
    if (guessed.empty()) return;
    found_.Note("The last of the dimensions ", QuotedList(guessed),
                " is shown as x, and the one before it as y.");
    found_.Refuse(
        "Nothing says which axes the dimensions ", QuotedList(guessed), " of ", grid_->Name(),
        " are. Set AxisOrder, or name the variables that give x and y in CoordinateVariables.");
  }

  // A component of the velocity, or else the largest wanted variable that is not a cell's bounds.
  [[nodiscard]] const Variable* MainVariableOf(const CfFile& file) const {
    for (const auto* names : {&velocity_.horizontal, &velocity_.vertical}) {
      for (const std::string& name : *names) {
        if (const Variable* component = file.Find(name)) return component;
      }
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
    for (const CfFile& file : files_) {
      const Variable* main = MainVariableOf(file);
      const bool is_needed = main != nullptr && (!HasVelocity() || IsComponent(main->name));
      try {
        axes_.emplace_back(file, shared_, main);
      } catch (const Error&) {
        // A model's grid file has many variables that are on no grid. They are left out, and are no
        // error.
        if (is_needed || main == nullptr) throw;
        axes_.emplace_back(file, shared_, nullptr);
      }
      const bool may_be_grid =
          is_needed && (!HasVelocity() || main->name == velocity_.horizontal[0]);
      if (!may_be_grid ||
          (grid_ && (HasVelocity() || main->shape.size() <= grid_->variable->shape.size())))
        continue;
      grid_ = axes_.back().Place(*main);
      if (!grid_)
        throw Error(file.Name(*main),
                    " has two dimensions along one axis. Set AxisOrder or FixedIndices.");
    }
    return grid_.has_value();
  }

  [[nodiscard]] bool IsComponent(const std::string& name) const {
    return std::ranges::count(velocity_.horizontal, name) +
               std::ranges::count(options_.vector_components, name) >
           0;
  }

  static void CheckSameMeaning(const Placement& first, const Placement& placed) {
    const auto a = ParseUnit(first.file->UnitsOf(*first.variable));
    const auto b = ParseUnit(placed.file->UnitsOf(*placed.variable));
    if (a && b && (a->in_si != b->in_si))
      throw Error(placed.Name(), " has other units than ", first.Name(), ".");
    CheckSameLevel(first, placed);
  }

  static void CheckSameLevel(const Placement& first, const Placement& placed) {
    if (AreAtOneLevel(first, placed)) return;
    throw Error(placed.Name(), " is at ", placed.level->Describe(), ", but ", first.Name(),
                " is at ", first.level->Describe(),
                ". Set FileName or VectorComponents to those of one level.");
  }

  void FindArrays() {
    std::map<std::string, std::string> left_out;
    for (size_t number = 0; number < files_.size(); ++number) {
      const CfFile& file = files_[number];
      for (const Variable& variable : file.variables()) {
        if (!variable.is_numeric || variable.shape.size() < 2 || !options_.Wants(variable.name))
          continue;
        const auto placed = axes_[number].Place(variable);
        if (!placed || !IsOnGridOf(*grid_, *placed)) {
          left_out[variable.name] = file.path();
          continue;
        }
        CheckSameMeaning(first_seen_.try_emplace(variable.name, *placed).first->second, *placed);
        arrays_.push_back(*placed);
      }
    }
    for (const auto& [name, path] : left_out) {
      if (!IsComponent(name) || first_seen_.contains(name)) continue;
      throw Error(
          Quoted(name), " in ", Quoted(path), " is not on the grid of ", grid_->Name(),
          ", nor half a cell from it. Set VectorComponents to variables that are on one grid, ",
          "or choose others with Variables.");
    }
    std::vector<std::string> names;
    for (const auto& [name, path] : left_out) {
      if (first_seen_.contains(name))
        throw Error(Quoted(name), " in ", Quoted(path), " is on another grid than ",
                    first_seen_[name].Name(), ".");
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
        const auto placed = variable != nullptr ? axes_[number].Place(*variable) : std::nullopt;
        if (placed && IsOnGridOf(*grid_, *placed, true)) terms_.emplace_back(term, *placed);
      }
      if (!terms_.empty() && terms_.back().first == term) continue;
      const Coordinate other = AxesOf(*grid_).Find(name);
      if (auto view = other ? VerticalFormula::ViewOfCoefficients(*grid_, other) : std::nullopt) {
        coefficients_[term] = std::move(*view);
        continue;
      }
      throw Error("The heights of ", grid_->Name(), ", by ", formula_->source(), ", need ",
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
      series.Add(horizontal_.columns.Of(placed.file->View(*placed.variable, placed.map)),
                 placed.file->path(), times.Of(placed));
    }
    for (const auto& [term, placed] : terms_) {
      LazyArray array = horizontal_.columns.Of(VerticalFormula::ViewOfTerm(placed));
      array.info.name = NameOfTerm(term);
      series.Add(std::move(array), placed.file->path(), times.Of(placed));
    }
    series.Finish(options_.times, found_);
    const auto has_speed = [&](const std::string& name) {
      const Placement& placed = first_seen_.at(name);
      return Coordinate{placed.file, placed.variable}.IsIn(kSpeed);
    };
    times.Describe(HasVelocity(), std::ranges::any_of(velocity_.horizontal, has_speed), found_);
    found_.Note("Fill values, missing values and those out of their valid range are NaN.");
  }

  VerticalAxis AddHeights() {
    std::string name = formula_->gives_pressure() ? "air_pressure" : "height";
    while (found_.Find(name) != nullptr) name += "_computed";
    LazyArray heights = formula_->Compute(name, [&](const std::string& term) {
      if (coefficients_.contains(term)) return coefficients_[term];
      if (const LazyArray* array = found_.Find(NameOfTerm(term))) return *array;
      throw Error(Quoted(formula_->terms().at(term)), " has no values.");
    });
    std::erase_if(found_.arrays,
                  [](const LazyArray& array) { return array.info.name.starts_with('/'); });
    found_.arrays.push_back(std::move(heights));
    found_.conventions.vertical = name;
    found_.conventions.vertical_unit = 1;
    found_.conventions.z_is_pressure = formula_->gives_pressure();
    found_.conventions.has_sea_surface = formula_->is_under_sea() && !formula_->gives_pressure();
    const bool has_units = !grid_->heights || !grid_->heights.IsIn(kPureNumber);
    found_.Note("z is ", Quoted(name),
                !has_units                   ? ""
                : formula_->gives_pressure() ? ", in Pa"
                                             : ", in m upward",
                ", from ", formula_->source(), ".");
    if (!has_units) return {grid_->heights.name(), kPureNumber};
    return {name, formula_->gives_pressure() ? kPressure : kLength, !formula_->gives_pressure()};
  }

  // A z with no units is a length only if x and y have none either.
  VerticalAxis DescribeLevels(const StraightAxis& z) {
    Conventions& conventions = found_.conventions;
    if (!z.name.empty()) found_.Note("z is ", z.Describe(), ".");
    if (z.name.empty() && grid_->level)
      found_.Note("z is 0, for the level ", grid_->level->Describe(), ".");
    conventions.has_sea_surface = IsBelowSeaSurface(*grid_, z);
    const auto unit = z.is_index ? std::nullopt : z.unit();
    const bool is_plain = z.IsIn(kPureNumber) && !z.is_index && !conventions.IsGeographic() &&
                          conventions.meters_per_length_unit == 0;
    const bool is_flat = z.values.size() == 1;
    conventions.z_is_pressure = is_flat ? z.IsIn(kPressure) : !z.IsIn(kLength) && !is_plain;
    if (!is_flat && unit && (z.IsIn(kLength) || z.IsIn(kPressure)))
      conventions.vertical_unit = unit->in_si;
    return {z.name, unit ? std::optional(unit->dimension) : std::nullopt};
  }

  PlacedComponents Components() {
    PlacedComponents placed{
        {first_seen_.at(velocity_.horizontal[0]), first_seen_.at(velocity_.horizontal[1])}};
    const auto& [first, second] = placed.horizontal;
    CheckSameLevel(first, second);
    for (const char* attribute : {"stagger", "location"}) {
      if ((*first.variable)[attribute].text == (*second.variable)[attribute].text) continue;
      throw Error(second.Name(), " has another ", attribute, " than ", first.Name(),
                  ", but nothing says where on the grid each is. Set VectorComponents to others.");
    }
    std::string elsewhere;
    for (const std::string& name : velocity_.vertical) {
      const auto third = first_seen_.find(name);
      if (third == first_seen_.end()) {
        if (shared_.by_name.at(name).variable->shape.size() == first.variable->shape.size())
          elsewhere = name;
        continue;
      }
      if (IsComponent(name)) CheckSameLevel(first, third->second);
      if (AreAtOneLevel(first, third->second)) placed.vertical.push_back(third->second);
    }
    if (placed.vertical.empty() && !elsewhere.empty() && first.axes[2].size > 1) {
      found_.Refuse(shared_.by_name.at(elsewhere).NameAndFile(), " is not on the grid of ",
                    first.Name(), ". To keep particles on their levels, ",
                    "name only two VectorComponents.");
    }
    return placed;
  }

  const InPlaceOptions& options_;
  Interpretation found_;
  std::vector<CfFile> files_;
  SharedVariables shared_;
  std::vector<CfAxes> axes_;  // Of each file.
  CfComponents velocity_;
  std::optional<Placement> grid_;
  Horizontal horizontal_;
  std::optional<VerticalFormula> formula_;
  std::vector<Placement> arrays_;
  std::map<std::string, Placement> first_seen_;
  std::vector<std::pair<std::string, Placement>> terms_;
  std::map<std::string, LazyArray> coefficients_;
};

}  // namespace

Interpretation InterpretNetcdf(SourceFiles& files, const InPlaceOptions& options) {
  return CfDataSet(files, options).Interpret();
}

}  // namespace sluice
