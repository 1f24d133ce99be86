// One array from an expression of others.
#pragma once

#include "FieldFilters/Derivation.h"

namespace sluice {

struct CalculationOptions {
  std::string function;
  std::string result_name;
  std::optional<Centering> centering;
  ScalarType type = ScalarType::kFloat64;
  double replacement = 0;
};

// Throws Error, naming the property.
std::shared_ptr<const Derivation> NewCalculation(const Catalog& catalog,
                                                 const CalculationOptions& options);

}  // namespace sluice
