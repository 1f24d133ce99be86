#include "Core/Sources/InPlace/Models/ModelLevels.h"

#include <numeric>

#include "Core/Base/Words.h"

namespace sluice {
namespace {

// In metres upward, or in minus pascals. Models whose depths have no units give metres.
std::vector<double> AlongZ(const Coordinate& levels, bool is_sea, std::vector<double> values) {
  if (values.empty()) throw Error(levels.NameAndFile(), " has no levels.");
  const Unit unit = levels.file->UnitOf(*levels.variable, levels.Units(), {kLength, kPressure});
  const std::string positive = Lowered(levels.Attribute("positive"));
  const bool is_downward =
      unit.dimension == kPressure ||
      (is_sea || IsDepth(levels) ? values.front() + values.back() > 0 : positive == "down");
  for (double& value : values) value = is_downward ? 0 - unit.in_si * value : unit.in_si * value;
  return values;
}

// Most models put a layer's centre halfway between its levels. Where that cannot be, the levels are
// put halfway between the centres.
std::vector<double> LevelsAround(const std::vector<double>& centres, bool is_sea) {
  const size_t count = centres.size();
  std::vector<double> halfway{1.5 * centres[0] - 0.5 * centres[1]};
  for (size_t at = 1; at < count; ++at) halfway.push_back((centres[at - 1] + centres[at]) / 2);
  halfway.push_back(2 * centres.back() - halfway.back());
  const bool is_top_first = std::abs(centres[0]) <= std::abs(centres[1] - centres[0]);
  if (!is_sea) return halfway;
  if (std::abs(centres.back()) <= std::abs(centres.back() - centres[count - 2])) halfway.back() = 0;
  if (!is_top_first) return halfway;
  halfway[0] = 0;
  std::vector<double> mirrored{0};
  for (size_t at = 0; at < count; ++at) {
    mirrored.push_back(2 * centres[at] - mirrored.back());
    if (at + 1 < count &&
        std::abs(mirrored.back() - halfway[at + 1]) > 0.4 * std::abs(centres[at + 1] - centres[at]))
      return halfway;
  }
  return mirrored;
}

// The value at a level, from those of the two layers on each side. It extrapolates at the ends.
void BetweenLayers(const double* in, double* out) {
  *out = std::isnan(in[1])   ? 1.5 * in[2] - 0.5 * in[3]
         : std::isnan(in[2]) ? 1.5 * in[1] - 0.5 * in[0]
                             : (in[1] + in[2]) / 2;
}

}  // namespace

ModelLevels::ModelLevels(Arrangement& grid)
    : grid_(grid), layers_(grid.components[0].placed.axes[2]) {
  const Placement& second = grid.components[1].placed;
  if (second.axes[2].size != layers_.size)
    throw Error(second.Name(), " has other layers than ", grid.components[0].placed.Name(), ".");
  if (is_flat()) return;
  FindInterfaces(grid);
  const std::vector<std::string>& named = grid.options().coordinate_variables;
  for (const Coordinate& part :
       FindListed(named.size() == 3 ? named[2] : grid.model.heights, grid.shared)) {
    const std::optional<Placement> placed = grid.axes.Learn(part);
    if (placed && placed->axes[0].size == 1 && placed->axes[2].size > 1) {
      (placed->axes[2].dimension == layers_.dimension ? layers_ : interfaces_).coordinate = part;
      return;
    }
    if (placed && interfaces_.size == 1 && placed->axes[2].dimension != layers_.dimension)
      interfaces_ = placed->axes[2];
    std::optional<Site> site = grid.SiteOf(part);
    if (site && PlaceAlongZ(*site) && !site->IsOnFaces(0) && !site->IsOnFaces(1))
      heights_.push_back(*site);
  }
  if (named.size() == 3 && heights_.empty())
    throw Error("CoordinateVariables: ", Quoted(named[2]),
                " is not at the layers of the cells' centres.");
  if (heights_.empty()) FindFormula();
}

bool ModelLevels::IsSea() const {
  return grid_.model.is_sea || IsOfTheSea(*grid_.components[0].placed.variable) ||
         (formula_ && formula_->is_under_sea()) ||
         (layers_.coordinate && IsDepth(layers_.coordinate));
}

void ModelLevels::FindInterfaces(Arrangement& grid) {
  const auto shift_of = [&](const CfAxis& axis) {
    return grid.axes
        .ShiftOf(axis, layers_, true, axis.size > layers_.size ? 0 : grid.model.first_interface)
        .value_or(0);
  };
  for (const Coordinate& levels :
       FindListed(Text(grid.axes.interfaces(), " ", grid.model.interfaces), grid.shared)) {
    const Variable& own = *levels.variable;
    if (!own.shape.empty() && own.Count() == static_cast<double>(own.shape.back()))
      interfaces_ = {own.dimensions.back(), own.shape.back(), levels};
  }
  for (const std::string& name : grid.thirds) {
    const std::optional<Placement> placed = grid.axes.Learn(grid.shared.Find(name));
    third_ =
        placed && placed->axes[2].size > 1 ? grid.SiteOf(grid.shared.Find(name)) : std::nullopt;
    if (!third_) continue;
    const CfAxis& own = placed->axes[2];
    const bool is_on_layers = own.dimension == layers_.dimension &&
                              (grid.model.name.empty() || !grid.model.omega.empty());
    third_->shift[2] = is_on_layers ? 0.5 : shift_of(own);
    if (grid.model.is_b_grid && own.dimension == layers_.dimension && !grid.centre_plane)
      std::copy_n(grid.centres.shift.begin(), 2, third_->shift.begin());
    if (!is_on_layers && !interfaces_.coordinate && own.dimension != layers_.dimension)
      interfaces_ = own;
    break;
  }
  if (interfaces_.size > 1) interface_shift_ = shift_of(interfaces_);
}

// Older files of ROMS and CROCO have no formula_terms, or none for the levels.
void ModelLevels::FindFormula() {
  const auto has_terms = [](const CfAxis& axis) {
    return axis.coordinate && !axis.coordinate.Attribute("formula_terms").empty();
  };
  const auto parse = [&](const Coordinate& levels) {
    formula_ =
        VerticalFormula::Parse(levels.Attribute("standard_name"), levels.Attribute("formula_terms"),
                               Text("the formula_terms of ", Quoted(levels.name())));
  };
  if (has_terms(interfaces_)) parse(interfaces_.coordinate);
  if (formula_) return;
  const auto has = [&](const char* name) { return ValuesAlongLevels(name).has_value(); };
  is_formula_of_layers_ = !has("Cs_w");
  if (!grid_.model.omega.empty() && has("hc") && (has("Cs_w") || !has_terms(layers_))) {
    const Coordinate transform = grid_.shared.Find("Vtransform");
    const bool is_second =
        transform && transform.variable->Count() == 1
            ? transform.Values()[0] == 2
            : grid_.file().Global("VertCoordType").text.starts_with("NEW") ||
                  (has_terms(layers_) &&
                   layers_.coordinate.Attribute("standard_name").ends_with("g2"));
    const char* levels = is_formula_of_layers_ ? (has("s_rho") ? "s_rho C: Cs_r" : "sc_r C: Cs_r")
                                               : (has("s_w") ? "s_w C: Cs_w" : "sc_w C: Cs_w");
    formula_ = VerticalFormula::Parse(Text("ocean_s_coordinate_g", is_second ? 2 : 1),
                                      Text("s: ", levels, " eta: zeta depth: h depth_c: hc"),
                                      "the model's s-coordinate");
    return;
  }
  is_formula_of_layers_ = true;
  if (!has_terms(layers_)) return;
  formula_ = VerticalFormula::Of(grid_.components[0].placed);
}

std::set<std::string> ModelLevels::Needs() const {
  std::set<std::string> names;
  if (third_) names.insert(third_->placed.variable->name);
  for (const Site& part : heights_) names.insert(part.placed.variable->name);
  if (!formula_) return names;
  for (const auto& [term, name] : formula_->terms()) names.insert(name);
  return names;
}

bool ModelLevels::PlaceAlongZ(Site& site) const {
  const CfAxis& own = site.placed.axes[2];
  if (own.size == 1 || is_flat()) return own.size == layers_.size;
  if (third_ && own.dimension == third_->placed.axes[2].dimension &&
      own.dimension != layers_.dimension) {
    site.shift[2] = third_->shift[2];
    return true;
  }
  if (own.dimension == interfaces_.dimension && own.dimension != layers_.dimension &&
      (own.size != layers_.size || interfaces_.coordinate.variable == nullptr ||
       interfaces_.coordinate.name() == own.dimension)) {
    site.shift[2] = interface_shift_;
    return true;
  }
  return own.size == layers_.size;
}

std::vector<double> ModelLevels::FlatLevels() const {
  const int64_t count = layers_.size;
  std::vector<double> centres;
  if (layers_.coordinate && !IsIndex(layers_.coordinate) &&
      (!layers_.coordinate.Units().empty() || !interfaces_.coordinate ||
       layers_.coordinate.name() != layers_.dimension))
    centres = AlongZ(layers_.coordinate, IsSea(), layers_.coordinate.Values());
  if (const Coordinate bounds =
          centres.empty()
              ? Coordinate()
              : grid_.shared.Find(layers_.coordinate.Attribute("bounds"), layers_.coordinate.file);
      bounds && bounds.variable->shape == std::vector<int64_t>{count, 2}) {
    std::vector<double> pairs = AlongZ(layers_.coordinate, IsSea(), bounds.Values());
    const size_t first = (pairs[1] - pairs[0]) * (centres[1] - centres[0]) > 0 ? 0 : 1;
    std::vector<double> levels{pairs[first]};
    for (int64_t at = 0; at < count; ++at) levels.push_back(pairs[2 * at + 1 - first]);
    return levels;
  }
  if (!interfaces_.coordinate || IsIndex(interfaces_.coordinate))
    return centres.empty() ? centres : LevelsAround(centres, IsSea());
  const std::vector<double> given =
      AlongZ(interfaces_.coordinate, IsSea(), interfaces_.coordinate.Values());
  std::vector<double> levels(count + 1, kNaN);
  for (int64_t at = 0; at <= count; ++at) {
    const int64_t index = at - std::llround(interface_shift_);
    if (index >= 0 && index < std::ssize(given)) levels[at] = given[index];
  }
  if (std::isnan(levels[0]))
    levels[0] = 2 * (centres.empty() ? levels[1] : centres[0]) - levels[centres.empty() ? 2 : 1];
  if (std::isnan(levels[count]))
    levels[count] = 2 * (centres.empty() ? levels[count - 1] : centres.back()) -
                    levels[count - (centres.empty() ? 2 : 1)];
  return levels;
}

std::vector<double> ModelLevels::Describe(Interpretation& found) const {
  Conventions& conventions = found.conventions;
  if (is_flat()) {
    conventions.has_sea_surface = IsSea();
    const Coordinate& only = layers_.coordinate;
    if (!only || !only.IsIn(kLength) || !std::isfinite(only.Values()[0])) return {0};
    conventions.vertical_unit = 1;
    return AlongZ(only, IsSea(), only.Values());
  }
  const Coordinate& levels = interfaces_.coordinate && !IsIndex(interfaces_.coordinate)
                                 ? interfaces_.coordinate
                                 : layers_.coordinate;
  const bool is_plain = grid_.model.name.empty() && !conventions.IsGeographic() &&
                        conventions.meters_per_length_unit == 0;
  conventions.vertical_unit = is_plain ? 0 : 1;
  std::vector<double> z(layers_.size + 1);
  if (follows_terrain()) {
    conventions.z_is_pressure =
        formula_ ? formula_->gives_pressure()
                 : Coordinate{heights_[0].placed.file, heights_[0].placed.variable}.IsIn(kPressure);
    const std::array<bool, 2> closed = ClosedEnds(conventions);
    conventions.has_sea_surface = IsSea() && closed[1];
    std::iota(z.begin(), z.end(), 0);
    return z;
  }
  const bool are_known =
      grid_.model.omega.empty() && grid_.model.heights_scale == 1 && levels &&
      (levels.IsIn(kLength) || levels.IsIn(kPressure) ||
       (levels.Units().empty() && (is_plain || grid_.model.is_b_grid || interfaces_.coordinate)));
  std::vector<double> flat = are_known ? FlatLevels() : std::vector<double>();
  const auto is_finite = [](double value) { return std::isfinite(value); };
  if (flat.empty() || !std::ranges::all_of(flat, is_finite) ||
      std::ranges::adjacent_find(flat, [&](double a, double b) {
        return (b - a) * (flat[1] - flat[0]) <= 0;
      }) != flat.end()) {
    found.Refuse("Nothing says how high the layers of ", grid_.components[0].placed.Name(),
                 " are. Add the file that ",
                 grid_.model.heights.empty()
                     ? "does"
                     : Text("has ", QuotedList(SplitWords(grid_.model.heights, " ,"))),
                 " to FileName, name z in CoordinateVariables, or choose one layer with "
                 "FixedIndices, as in [",
                 Quoted(layers_.dimension), ", \"0\"].");
    std::iota(z.begin(), z.end(), 0);
    return z;
  }
  conventions.z_is_pressure = levels.IsIn(kPressure);
  const size_t top = flat[0] > flat[1] ? 0 : flat.size() - 1;
  conventions.has_sea_surface =
      IsSea() && std::abs(flat[top]) < 0.1 * std::abs(flat[top == 0 ? 1 : top - 1] - flat[top]);
  found.Note("z is from ", Quoted(levels.name()),
             is_plain                    ? ""
             : conventions.z_is_pressure ? ", in minus Pa"
                                         : ", in m upward",
             ".");
  return flat;
}

// Of the levels that follow the terrain, only an s-coordinate shows whether the files have just
// some of them. Others are taken to be complete.
std::array<bool, 2> ModelLevels::ClosedEnds(const Conventions& conventions) const {
  if (!follows_terrain()) {
    const std::vector<double> flat = FlatLevels();
    return {conventions.has_sea_surface && flat[0] > flat[1],
            conventions.has_sea_surface && flat[0] < flat[1]};
  }
  if (!IsSea()) {
    // The ground is first, unless the layers are numbered from the top of the air.
    const bool is_ground_last = grid_.model.name.empty() && layers_.coordinate &&
                                (layers_.coordinate.Values()[0] < layers_.coordinate.Values()[1]) ==
                                    (Lowered(layers_.coordinate.Attribute("positive")) == "down");
    return {!is_ground_last, is_ground_last};
  }
  if (grid_.model.omega.empty() || !layers_.coordinate) return {true, true};
  const std::vector<double>& s = layers_.coordinate.Values();
  if (!(s[0] < s[1] && s[0] > -1 && s.back() < 0)) return {true, true};
  return {s[0] - (s[1] - s[0]) < -1, s.back() + (s.back() - s[s.size() - 2]) > 0};
}

// A scalar or a list along z, as a variable or as an attribute of the file.
std::optional<LazyArray> ModelLevels::ValuesAlongLevels(const std::string& name) const {
  const Coordinate term = grid_.shared.Find(name, &grid_.file());
  if (term && (!term.variable->is_numeric || term.variable->shape.size() > 1)) return std::nullopt;
  std::vector<double> values = term ? term.Values() : grid_.file().Global(name).numbers;
  if (values.empty()) return std::nullopt;
  if (term && values.size() > 1 && grid_.axes.Place(term).value_or(Placement()).map.time >= 0)
    return std::nullopt;
  const double scale = term ? ParseUnit(term.Units()).value_or(Unit()).in_si : 1;
  for (double& value : values) value *= scale;
  const int64_t count = std::ssize(values);
  if (count == 1)
    return OverPlane(1, [values](const Box& box) { return std::vector(box.Count(), values[0]); });
  const bool is_of_layers =
      count == layers_.size && (!term || !term.IsAlong(interfaces_.dimension));
  return ShiftedArray(AlongAxis(std::move(values), 2),
                      {{1, 1, count}, {0, 0, is_of_layers ? 0 : -std::llround(interface_shift_)}});
}

// From position -1/2 on along x and y, and at the levels.
LazyArray ModelLevels::HeightsAtCentres(const CellColumns& columns, const ModelVariables& variables,
                                        Interpretation& found) const {
  const auto values_of = [&](Site site, double scale, double level) {
    if (site.placed.axes[2].size > 1) PlaceAlongZ(site);
    return ScaledArray(columns.At(variables[site.placed.variable->name], site, {-0.5, -0.5, level}),
                       scale);
  };
  const auto unit_of = [](const Placement& placed) {
    return placed.file
        ->UnitOf(*placed.variable, placed.file->UnitsOf(*placed.variable), {kLength, kPressure})
        .in_si;
  };
  const bool is_of_layers = formula_ ? is_formula_of_layers_ : !heights_[0].IsOnFaces(2);
  const double level = is_of_layers ? 0.5 : 0;
  LazyArray heights;
  if (formula_) {
    heights = formula_->Compute("", [&](const std::string& term) {
      const std::string& name = formula_->terms().at(term);
      if (auto along = ValuesAlongLevels(name)) return *along;
      if (variables.Has(name)) {
        const Placement& placed = variables.PlacementOf(name);
        return values_of(grid_.SiteOf({placed.file, placed.variable}).value_or(Site{placed}),
                         unit_of(placed), level);
      }
      if (term != "eta") {
        throw Error(
            "The heights of ", grid_.components[0].placed.Name(), ", by ", formula_->source(),
            ", need ", Quoted(name),
            ". Add the file that has it to FileName, or choose one layer with FixedIndices.");
      }
      found.Note("The files have no ", Quoted(name), ", so the sea's surface is at 0.");
      return OverPlane(1, [](const Box& box) { return std::vector<double>(box.Count()); });
    });
  } else {
    std::vector<LazyArray> parts;
    for (const Site& part : heights_) {
      const Coordinate own{part.placed.file, part.placed.variable};
      const double sign =
          !own.IsIn(kPressure) && (IsDepth(own) || Lowered(own.Attribute("positive")) == "down")
              ? -1
              : 1;
      const bool is_scaled = grid_.model.heights_scale != 1 && !own.IsIn(kLength);
      parts.push_back(values_of(
          part, is_scaled ? grid_.model.heights_scale : sign * unit_of(part.placed), level));
    }
    const size_t count = parts.size();
    heights = Derive(
        {.type = ScalarType::kFloat64}, std::move(parts),
        [count](const double* in, double* out) { *out = std::accumulate(in, in + count, 0.0); });
  }
  if (!is_of_layers) return heights;
  const int64_t wide = kMaxPointsPerAxis;
  return Stencilled(ShiftedArray(heights, {{wide, wide, layers_.size}, {0, 0, -2}}), {0, 0, 3}, 1,
                    BetweenLayers);
}

LazyArray ModelLevels::Heights(const CellColumns& columns, const ModelVariables& variables,
                               const std::optional<LazyArray>& wet, Interpretation& found) const {
  LazyArray centres = HeightsAtCentres(columns, variables, found);
  if (wet)
    centres = Derive(centres.info, {centres, *wet},
                     [](const double* in, double* out) { *out = in[1] == 0 ? kNaN : in[0]; });
  LazyArray heights = MeanOfNeighbours(centres, {1, 1, 0});
  std::string name = found.conventions.z_is_pressure ? "air_pressure" : "height";
  while (grid_.shared.Find(name)) name += "_computed";
  heights.info = {name, Centering::kPoints, ScalarType::kFloat64};
  found.conventions.vertical = name;
  found.Note("z is ", Quoted(name), found.conventions.z_is_pressure ? ", in Pa" : ", in m upward",
             ", from ", formula_ ? formula_->source() : Quoted(heights_[0].placed.variable->name),
             ".");
  return heights;
}

std::optional<ModelLevels::Rising> ModelLevels::Velocity(const CellColumns& columns,
                                                         const ModelVariables& variables,
                                                         Interpretation& found) const {
  const Conventions& conventions = found.conventions;
  if (!third_) {
    const bool is_named = grid_.options().vector_components.size() == 3;
    if (!grid_.thirds.empty() &&
        (is_named ||
         (!is_flat() && grid_.shared.Find(grid_.thirds[0]).variable->shape.size() >= 3))) {
      found.Refuse(grid_.shared.Find(grid_.thirds[0]).NameAndFile(),
                   " is not at the levels of the cells' centres. ",
                   "To keep particles at their depth, name only two VectorComponents.");
    }
    return std::nullopt;
  }
  const Coordinate third{third_->placed.file, third_->placed.variable};
  const bool is_omega = IsAmong(third.name(), grid_.model.omega);
  const std::optional<Unit> unit =
      is_omega && !third.IsIn(kSpeed) ? Unit{1, kSpeed} : ParseUnit(third.Units());
  const Dimension wanted = conventions.z_is_pressure ? kPressureRate : kSpeed;
  if (!unit || (unit->dimension != wanted &&
                (unit->dimension != kPureNumber ||
                 (grid_.model.name.empty() && conventions.vertical_unit != 0)))) {
    found.Refuse(third.NameAndFile(), ", in ", Quoted(third.Units()),
                 ", cannot move particles along z, which is a ",
                 conventions.z_is_pressure ? "pressure" : "length",
                 ". Set Units. To keep particles at their ",
                 "depth, name only two VectorComponents.");
  }
  if (!found.refusal.empty()) return std::nullopt;
  const bool is_downward = conventions.z_is_pressure
                               ? !follows_terrain()
                               : third.Attribute("standard_name").starts_with("downward") ||
                                     Lowered(third.Attribute("positive")) == "down";
  const bool is_on_levels = third_->IsOnFaces(2);
  LazyArray values =
      ScaledArray(columns.At(variables[third.name()], *third_, {0.5, 0.5, is_on_levels ? 0 : -0.5}),
                  (is_downward ? -1 : 1) * unit.value_or(Unit()).in_si);
  if (!is_on_levels) values = MeanOfNeighbours(values, {0, 0, 1});
  std::vector<double> open(layers_.size + 1, 1);
  const std::array<bool, 2> closed = ClosedEnds(conventions);
  if (closed[0]) open.front() = kNaN;
  if (closed[1]) open.back() = kNaN;
  values = Derive(values.info, {values, AlongAxis(open, 2)},
                  [](const double* in, double* out) { *out = in[0] * in[1]; });
  // Where the levels are flat and do not move, the upward velocity is also that through them.
  return Rising{values, is_omega || !follows_terrain(), third.name()};
}

}  // namespace sluice
