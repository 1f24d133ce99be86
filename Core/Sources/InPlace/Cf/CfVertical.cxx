#include "Core/Sources/InPlace/Cf/CfVertical.h"

#include "Core/Base/Words.h"

namespace sluice {
namespace {

struct KnownFormula {
  std::string_view standard_name;
  std::string_view terms;
  bool gives_pressure;
  double (*formula)(const double*);
};

double OceanS(const double* terms) {
  const auto [s, eta, depth, a, b, critical] =
      std::array{terms[0], terms[1], terms[2], terms[3], terms[4], terms[5]};
  const double stretched = a == 0
                               ? s
                               : (1 - b) * std::sinh(a * s) / std::sinh(a) +
                                     b * (std::tanh(a * (s + 0.5)) / (2 * std::tanh(a / 2)) - 0.5);
  return eta * (1 + s) + critical * s + (depth - critical) * stretched;
}

double OceanSForm1(const double* terms) {
  const auto [s, stretched, eta, depth, critical] =
      std::array{terms[0], terms[1], terms[2], terms[3], terms[4]};
  const double at_rest = critical * s + (depth - critical) * stretched;
  return at_rest + eta * (1 + at_rest / depth);
}

double OceanSForm2(const double* terms) {
  const auto [s, stretched, eta, depth, critical] =
      std::array{terms[0], terms[1], terms[2], terms[3], terms[4]};
  return eta + (eta + depth) * (critical * s + depth * stretched) / (critical + depth);
}

constexpr std::array<KnownFormula, 9> kFormulas{{
    {"atmosphere_hybrid_sigma_pressure_coordinate", "ap a p0 b ps", true,
     [](const double* t) { return t[0] + t[1] * t[2] + t[3] * t[4]; }},
    {"atmosphere_sigma_coordinate", "ptop sigma ps", true,
     [](const double* t) { return t[0] + t[1] * (t[2] - t[0]); }},
    {"atmosphere_ln_pressure_coordinate", "p0 lev", true,
     [](const double* t) { return t[0] * std::exp(-t[1]); }},
    {"atmosphere_hybrid_height_coordinate", "a b orog", false,
     [](const double* t) { return t[0] + t[1] * t[2]; }},
    {"atmosphere_sleve_coordinate", "a ztop b1 zsurf1 b2 zsurf2", false,
     [](const double* t) { return t[0] * t[1] + t[2] * t[3] + t[4] * t[5]; }},
    {"ocean_sigma_coordinate", "eta sigma depth", false,
     [](const double* t) { return t[0] + t[1] * (t[2] + t[0]); }},
    {"ocean_s_coordinate", "s eta depth a b depth_c", false, OceanS},
    {"ocean_s_coordinate_g1", "s c eta depth depth_c", false, OceanSForm1},
    {"ocean_s_coordinate_g2", "s c eta depth depth_c", false, OceanSForm2},
}};

}  // namespace

VerticalFormula VerticalFormula::OfAuxiliary(const Placement& grid) {
  const Coordinate& heights = grid.heights;
  const std::string positive = Lowered(heights.Attribute("positive"));
  VerticalFormula found;
  found.source_ = Quoted(heights.name());
  found.needed_ = {"z"};
  found.terms_["z"] = heights.name();
  found.gives_pressure_ = heights.IsIn(kPressure);
  const bool is_downward =
      !found.gives_pressure_ && (positive.empty() ? IsDepth(heights) : positive == "down");
  found.is_under_sea_ = is_downward || IsDepth(heights) || IsOfTheSea(*grid.variable);
  found.formula_ = [](const double* t) { return t[0]; };
  if (is_downward) found.formula_ = [](const double* t) { return 0 - t[0]; };
  return found;
}

std::optional<VerticalFormula> VerticalFormula::Of(const Placement& grid) {
  if (grid.heights) return OfAuxiliary(grid);
  const Variable* levels = grid.axes[2].coordinate.variable;
  if (levels == nullptr || grid.axes[2].size == 1 || (*levels)["formula_terms"].text.empty())
    return std::nullopt;
  const std::string& standard = (*levels)["standard_name"].text;
  if (auto known = Parse(standard, (*levels)["formula_terms"].text,
                         Text("the formula_terms of ", Quoted(levels->name))))
    return known;
  throw Error(grid.axes[2].coordinate.NameAndFile(), " has formula_terms for ", Quoted(standard),
              ", which Sluice cannot compute. Choose one level with FixedIndices.");
}

std::optional<VerticalFormula> VerticalFormula::Parse(std::string_view standard_name,
                                                      std::string_view terms, std::string source) {
  // CROCO adds where on its grid the levels are, and CDO and FVCOM have names of their own.
  std::string_view standard = Trimmed(standard_name.substr(0, standard_name.find("_at_")));
  if (standard == "hybrid_sigma_pressure") standard = kFormulas[0].standard_name;
  if (standard == "ocean_sigma/general_coordinate") standard = "ocean_sigma_coordinate";
  const auto known = std::ranges::find(kFormulas, standard, &KnownFormula::standard_name);
  const std::vector<std::string> words = SplitWords(terms, " \t\r\n:,");
  if (known == kFormulas.end() || words.size() % 2 != 0) return std::nullopt;
  VerticalFormula found;
  found.needed_ = SplitWords(known->terms);
  found.formula_ = known->formula;
  found.gives_pressure_ = known->gives_pressure;
  found.is_under_sea_ = standard.starts_with("ocean");
  found.source_ = std::move(source);
  for (size_t at = 0; at < words.size(); at += 2) {
    if (std::ranges::count(found.needed_, Lowered(words[at])) > 0)
      found.terms_[Lowered(words[at])] = words[at + 1];
  }
  if (found.terms_.contains("ap"))
    std::erase_if(found.terms_,
                  [](const auto& term) { return term.first == "a" || term.first == "p0"; });
  return found;
}

LazyArray VerticalFormula::ViewOfTerm(const Placement& placed) {
  std::string units = placed.file->UnitsOf(*placed.variable);
  // UDUNITS writes a logarithm as "ln(re 1 Pa)".
  const size_t logarithm = units.find("ln(");
  if (logarithm != std::string::npos) {
    const size_t first = units.find_first_not_of("re: 1", logarithm + 3);
    units = first == std::string::npos ? "" : units.substr(first, units.find(')') - first);
  }
  const double scale = placed.file->UnitOf(*placed.variable, units, {kPressure, kLength}).in_si;
  return Derive({.type = ScalarType::kFloat64}, {placed.file->View(*placed.variable, placed.map)},
                [=](const double* in, double* out) {
                  *out = scale * (logarithm != std::string::npos ? std::exp(*in) : *in);
                });
}

std::optional<LazyArray> VerticalFormula::ViewOfCoefficients(const Placement& grid,
                                                             const Coordinate& term) {
  const CfAxis& levels = grid.axes[2];
  const std::vector<std::string>& dimensions = term.variable->dimensions;
  if (dimensions.size() != 1 || std::ranges::count(grid.variable->dimensions, dimensions[0]) > 0 ||
      !levels.coordinate || term.variable->shape[0] < levels.size)
    return std::nullopt;
  const double scale = term.file->UnitOf(*term.variable, term.Units(), {kPressure, kLength}).in_si;
  const std::vector<double>& all = term.Values();
  std::vector<double> values;
  for (const double number : levels.coordinate.Values()) {
    const double at =
        std::ssize(all) == levels.size ? static_cast<double>(values.size()) : number - 1;
    if (!(at >= 0 && at < static_cast<double>(all.size()) && at == std::floor(at)))
      return std::nullopt;
    values.push_back(scale * all[static_cast<size_t>(at)]);
  }
  return AlongAxis(std::move(values), 2);
}

LazyArray VerticalFormula::Compute(
    const std::string& name, const std::function<LazyArray(const std::string& term)>& term) const {
  std::vector<LazyArray> inputs;
  std::vector<size_t> places;
  for (size_t at = 0; at < needed_.size(); ++at) {
    if (!terms_.contains(needed_[at])) continue;
    inputs.push_back(term(needed_[at]));
    places.push_back(at);
  }
  if (inputs.empty())
    throw Error("The formula_terms of the levels name none of ", QuotedList(needed_),
                ". Choose one level with FixedIndices.");
  return Derive({name, Centering::kPoints, ScalarType::kFloat64}, std::move(inputs),
                [places, formula = formula_](const double* in, double* out) {
                  std::array<double, 6> terms{};
                  for (const size_t place : places) terms[place] = *in++;
                  *out = formula(terms.data());
                });
}

}  // namespace sluice
