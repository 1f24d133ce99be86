#include "Core/Sources/InPlace/Ugrid/MeshLevels.h"

#include <numeric>

#include "Core/Base/Words.h"
#include "Core/Sources/InPlace/Cf/Planes.h"
#include "Core/Sources/InPlace/Models/ModelTable.h"

namespace sluice {
namespace {

// As SCHISM and FESOM call them. FESOM counts the levels between the wet layers.
constexpr std::string_view kUsualHeights = "zCoordinates zcor";
constexpr std::array kLevelCounts{"nlevels_nod2D", "nlevels"};
constexpr const char* kLowestLevels = "bottom_index_node";
constexpr int kMostLevels = 1000;

double SignOfZ(const Coordinate& z) {
  const std::string positive = Lowered(z.Attribute("positive"));
  return (positive.empty() ? IsDepth(z) : positive == "down") ? -1 : 1;
}

double MetersOf(const Coordinate& z) {
  return z.file->UnitOf(*z.variable, z.Units(), {kLength}).in_si;
}

}  // namespace

MeshLevels::MeshLevels(const Placement& velocity, const SharedVariables& shared,
                       const MeshTopology& topology)
    : shared_(shared),
      velocity_(velocity),
      nodes_(topology.Count(Centering::kPoints)),
      given_(static_cast<int>(std::min<int64_t>(velocity.axes[1].size, kMostLevels + 1))) {
  if (given_ > kMostLevels) throw Error(velocity.Name(), " has over ", kMostLevels, " levels.");
  if (is_flat()) return;
  const std::vector<std::string>& named = velocity.file->options().coordinate_variables;
  const std::string& dimension = velocity.axes[1].dimension;
  const std::string listed =
      Text(kUsualHeights, " ", dimension, " ", (*velocity.variable)["coordinates"].text);
  for (const std::string& name : named.size() == 3 ? std::vector{named[2]} : SplitWords(listed)) {
    const Coordinate one = shared.Find(name, velocity.file);
    if (!one || !one.variable->is_numeric || !one.IsAlong(dimension) || heights_ || formula_)
      continue;
    const bool is_sigma = IsAmong(name, "siglay siglev") && one.Attribute("formula_terms").empty();
    formula_ = VerticalFormula::Parse(
        is_sigma ? "ocean_sigma_coordinate" : one.Attribute("standard_name"),
        is_sigma ? Text("sigma: ", name, " eta: zeta depth: h") : one.Attribute("formula_terms"),
        Quoted(name));
    if (formula_ && (formula_->gives_pressure() || formula_->terms().empty())) formula_.reset();
    if (formula_) continue;
    const bool is_height =
        one.IsIn(kLength) ||
        (one.Units().empty() &&
         (IsAmong(name, kUsualHeights) || named.size() == 3 || !one.Attribute("positive").empty()));
    if (is_height && one.variable->shape == std::vector<int64_t>{given_} && !levels_) levels_ = one;
    if (is_height && one.IsAlong(topology.Dimension(Centering::kPoints))) heights_ = one;
  }
}

std::set<std::string> MeshLevels::Needs() const {
  std::set<std::string> names{kLevelCounts[0], kLevelCounts[1], kLowestLevels};
  if (heights_) names.insert(heights_.name());
  if (!formula_) return names;
  for (const auto& [term, name] : formula_->terms()) names.insert(name);
  return names;
}

LazyArray MeshLevels::Masked(const ModelVariables& variables, const LazyArray& columns,
                             Centering centering) const {
  const bool is_on_faces = centering == Centering::kCells;
  const bool counts = variables.Has(kLevelCounts[is_on_faces ? 1 : 0]);
  if (!counts && (is_on_faces || !variables.Has(kLowestLevels))) return columns;
  const LazyArray limit =
      LevelsAsComponents(variables[counts ? kLevelCounts[is_on_faces ? 1 : 0] : kLowestLevels], 1);
  const int count = columns.info.components;
  return Derive(columns.info, {columns, limit},
                [=, spare = count > given_ ? 0 : 1](const double* in, double* out) {
                  for (int level = 0; level < count; ++level)
                    out[level] = (counts ? level + spare >= in[count] : level + 1 < in[count])
                                     ? kNaN
                                     : in[level];
                });
}

// With the nodes along x, and the levels along y.
LazyArray MeshLevels::TermOf(const ModelVariables& variables, const std::string& term) const {
  const std::string& name = formula_->terms().at(term);
  const Coordinate own = shared_.Find(name, velocity_.file);
  if (variables.Has(name) && variables.PlacementOf(name).axes[0].size == nodes_ &&
      (variables.PlacementOf(name).axes[1].size == 1 ||
       variables.PlacementOf(name).axes[1].size == given_))
    return ScaledArray(variables[name], ParseUnit(own.Units()).value_or(Unit()).in_si);
  if (own && own.variable->is_numeric &&
      (own.variable->Count() == 1 || own.variable->shape == std::vector<int64_t>{given_})) {
    std::vector<double> values = own.Values();
    values.resize(given_, values[0]);
    return AlongAxis(std::move(values), 1);
  }
  if (term == "eta" && !own) return AlongAxis(std::vector<double>(given_), 1);
  throw Error("The heights of ", velocity_.Name(), ", by ", formula_->source(), ", need ",
              Quoted(name),
              " at the nodes. Add the file that has it to FileName, or choose one level with "
              "FixedIndices.");
}

LazyArray MeshLevels::GivenHeights(const ModelVariables& variables, Interpretation& found) const {
  if (formula_)
    return LevelsAsComponents(
        formula_->Compute("", [&](const std::string& term) { return TermOf(variables, term); }),
        given_);
  if (heights_ && variables.Has(heights_.name()) &&
      variables.PlacementOf(heights_.name()).axes[1].size == given_) {
    const LazyArray scaled =
        ScaledArray(variables[heights_.name()], SignOfZ(heights_) * MetersOf(heights_));
    return Masked(variables, LevelsAsComponents(scaled, given_), Centering::kPoints);
  }
  std::vector<double> z(given_);
  if (levels_) {
    z = levels_.Values();
    const double sign = SignOfZ(levels_) < 0 && z.front() + z.back() > 0 ? -1 : 1;
    for (double& value : z) value = sign * MetersOf(levels_) * value + 0.0;
  } else {
    std::iota(z.rbegin(), z.rend(), 0);
    found.Refuse(
        "Nothing says how high the levels of ", velocity_.Name(),
        " are. Add the file that does to ",
        "FileName, name z in CoordinateVariables, or choose one level with FixedIndices, as in [",
        Quoted(velocity_.axes[1].dimension), ", \"0\"].");
  }
  return LevelsAsComponents(AlongAxis(std::move(z), 1), given_);
}

// Adds a level at the surface and one at the bed. If the files have only a subset of the levels,
// which ends far from either, the added level repeats the nearest.
LazyArray MeshLevels::WithSurfaceAndBed(const ModelVariables& variables,
                                        const LazyArray& heights) const {
  const auto term = [&](const char* name) {
    const bool is_there = formula_ && formula_->terms().contains(name);
    return LevelsAsComponents(is_there ? TermOf(variables, name) : AlongAxis({0}, 1), 1);
  };
  ArrayInfo info = heights.info;
  info.components += 2;
  return Derive(info, {heights, term("eta"), term("depth")},
                [count = given_, has_bed = formula_.has_value()](const double* in, double* out) {
                  const double last = in[count - 1];
                  const double step = in[count - 2] - last;
                  const bool reaches_surface =
                      in[count] >= in[0] && in[count] - in[0] <= 1.5 * (in[0] - in[1]);
                  const double bed = has_bed                        ? -in[count + 1]
                                     : in[0] < 0 && reaches_surface ? last - step / 2
                                                                    : last;
                  out[0] = reaches_surface ? in[count] : in[0];
                  std::copy_n(in, count, out + 1);
                  out[count + 1] = bed <= last && last - bed <= 1.5 * step ? bed : last;
                });
}

LazyArray MeshLevels::Heights(const ModelVariables& variables, Interpretation& found) {
  LazyArray heights = GivenHeights(variables, found);
  std::vector<BoxTarget> sample;
  for (const int64_t node : SpreadIndices(nodes_, 64)) sample.push_back({BoxAt({node, 0, 0})});
  uint32_t step = 0;
  while (step + 1 < found.times.size() && !heights.IsAt(step)) ++step;
  const std::vector<double> values = ReadAsDoubles(heights, step, 0, sample);
  int rises = 0;
  for (size_t at = 1; at < values.size(); ++at)
    rises += at % given_ == 0              ? 0
             : values[at] > values[at - 1] ? 1
             : values[at] < values[at - 1] ? -1
                                           : 0;
  is_bottom_first_ = rises > 0;
  // A level under the bed is put on it.
  heights = Derive(heights.info, {heights},
                   [count = given_, flips = is_bottom_first_](const double* in, double* out) {
                     for (int level = 0; level < count; ++level) {
                       const double own = in[flips ? count - 1 - level : level];
                       out[level] = level > 0 && !(own <= out[level - 1]) ? out[level - 1] : own;
                     }
                   });
  const bool is_sea = formula_ ? formula_->is_under_sea()
                      : heights_
                          ? IsAmong(heights_.name(), kUsualHeights) || SignOfZ(heights_) < 0 ||
                                IsOfTheSea(*velocity_.variable)
                          : levels_ && (SignOfZ(levels_) < 0 || IsOfTheSea(*velocity_.variable));
  has_caps_ = is_sea && !heights_;
  if (has_caps_) heights = WithSurfaceAndBed(variables, heights);
  std::string name = "height";
  while (shared_.Find(name)) name += "_computed";
  const bool is_float = variables[velocity_.variable->name].info.type == ScalarType::kFloat32;
  heights =
      Joined({name, Centering::kPoints, is_float ? ScalarType::kFloat32 : ScalarType::kFloat64,
              heights.info.components},
             {heights});
  found.conventions.vertical = name;
  found.conventions.has_sea_surface = is_sea;
  if (found.conventions.IsGeographic() || found.conventions.meters_per_length_unit > 0)
    found.conventions.vertical_unit = 1;
  if (found.refusal.empty())
    found.Note("The mesh has ", heights.info.components,
               " levels, and an array has a component for each. z is ", Quoted(name),
               ", in m upward, from ",
               formula_ ? formula_->source() : Quoted((heights_ ? heights_ : levels_).name()), ".");
  return heights;
}

// Where heights tell the bed, a level under it has the values of the last above it.
LazyArray MeshLevels::AtLevels(const ModelVariables& variables, const std::string& name,
                               Centering centering, int part) const {
  const auto count = static_cast<int>(variables.PlacementOf(name).axes[1].size);
  LazyArray columns = LevelsAsComponents(variables[name], count, part);
  columns.info.centering = centering;
  if (count == 1) return columns;
  ArrayInfo info = columns.info;
  info.components = given_ + (has_caps_ ? 2 : 0);
  return Derive(info, {Masked(variables, columns, centering)},
                [count, given = given_, flips = is_bottom_first_, caps = has_caps_ ? 1 : 0,
                 fills = static_cast<bool>(heights_)](const double* in, double* out) {
                  const auto value = [&](int level) {
                    return in[flips ? count - 1 - level : level];
                  };
                  for (int level = 0; level < given; ++level) {
                    double& own = out[level + caps] =
                        count > given ? (value(level) + value(level + 1)) / 2 : value(level);
                    if (fills && level > 0 && std::isnan(own)) own = out[level + caps - 1];
                  }
                  if (caps == 0) return;
                  out[0] = value(0);
                  out[given + 1] = value(count - 1);
                });
}

}  // namespace sluice
