// Heights and pressures that vary along a model's levels: those that are computed (CF conventions,
// appendix D), and those that an auxiliary coordinate gives.
#pragma once

#include "Core/Sources/InPlace/Cf/Placement.h"

namespace sluice {

class VerticalFormula {
 public:
  // Nothing if the grid's levels are flat. Throws Error for a formula that is not known.
  static std::optional<VerticalFormula> Of(const Placement& grid);

  // From a standard name and formula_terms. Nothing if those are not known.
  static std::optional<VerticalFormula> Parse(std::string_view standard_name,
                                              std::string_view terms, std::string source);

  // In pascals, or else in metres upward.
  [[nodiscard]] bool gives_pressure() const { return gives_pressure_; }
  [[nodiscard]] bool is_under_sea() const { return is_under_sea_; }
  // Where the values come from, for messages.
  [[nodiscard]] const std::string& source() const { return source_; }

  // The variable of each term.
  [[nodiscard]] const std::map<std::string, std::string>& terms() const { return terms_; }

  // A term, in SI units.
  static LazyArray ViewOfTerm(const Placement& placed);
  // CDO keeps a coefficient for each level of the model along a dimension of its own, even in a
  // file that has only some of the levels. Nothing if the variable is not such a term.
  static std::optional<LazyArray> ViewOfCoefficients(const Placement& grid, const Coordinate& term);

  // A term that is not listed is zero.
  [[nodiscard]] LazyArray Compute(
      const std::string& name, const std::function<LazyArray(const std::string& term)>& term) const;

 private:
  static VerticalFormula OfAuxiliary(const Placement& grid);

  std::string source_;
  std::vector<std::string> needed_;
  double (*formula_)(const double* terms) = nullptr;
  bool gives_pressure_ = false;
  bool is_under_sea_ = false;
  std::map<std::string, std::string> terms_;
};

}  // namespace sluice
