// Heights and pressures that are computed from a model's levels (CF conventions, appendix D).
#pragma once

#include "Core/Cf/CfAxes.h"

namespace sluice {

class VerticalFormula {
 public:
  // Nothing if the grid's levels have no formula_terms. Throws Error for a formula that is not
  // known.
  static std::optional<VerticalFormula> Of(const Placement& grid);

  // In pascals, or else in metres upward.
  [[nodiscard]] bool gives_pressure() const { return gives_pressure_; }

  // The variable of each term.
  [[nodiscard]] const std::map<std::string, std::string>& terms() const { return terms_; }

  // A term, in SI units.
  static LazyArray ViewOfTerm(const Placement& placed);

  // A term that is not listed is zero.
  [[nodiscard]] LazyArray Compute(
      const std::string& name, const std::function<LazyArray(const std::string& term)>& term) const;

 private:
  std::vector<std::string> needed_;
  double (*formula_)(const double* terms) = nullptr;
  bool gives_pressure_ = false;
  std::map<std::string, std::string> terms_;
};

}  // namespace sluice
