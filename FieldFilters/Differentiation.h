// The gradient of an array, and what is made from it.
#pragma once

#include "Core/Grid/ArrayNames.h"
#include "Core/Sources/Derived/Gradient.h"
#include "FieldFilters/Derivation.h"

namespace sluice {

struct GradientOptions {
  NamedArray array;
  std::vector<std::pair<GradientPart, std::string>> parts;  // With the names of their arrays.
};

// Throws Error, naming the property.
std::shared_ptr<const Derivation> NewDifferentiation(const Catalog& catalog,
                                                     const GradientOptions& options);

}  // namespace sluice
