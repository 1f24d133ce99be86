// Reads an expression in the language of ParaView's Calculator: which arrays it names, and where it
// is wrong.
#pragma once

#include "Core/Grid/Catalog.h"

namespace sluice {

struct FormulaVariable {
  static constexpr int kWholeVector = -1;
  static constexpr int kCoordinates = -1;

  int input = kCoordinates;  // A place in FormulaText::inputs.
  int component = kWholeVector;

  bool operator==(const FormulaVariable&) const = default;
};

struct FormulaText {
  // The expression with variable n called "vn_", since VTK's parser ignores case and cannot take
  // every name.
  std::string expression;
  std::vector<FormulaVariable> variables;
  std::vector<uint32_t> inputs;  // The catalog's arrays.
  Centering centering = Centering::kPoints;

  // Each call or pair of brackets, inner ones first, and then the whole.
  struct Part {
    size_t place = 0;  // In the user's text.
    size_t first = 0;  // In `expression`.
    size_t size = 0;
  };
  std::vector<Part> parts;

  [[nodiscard]] bool UsesCoordinates() const {
    return std::ranges::count(variables, FormulaVariable::kCoordinates, &FormulaVariable::input) >
           0;
  }
};

// With no centering, the names are those of point arrays if they can be, and else of cell arrays.
// Throws Error, naming Function.
FormulaText ReadFormula(const std::string& text, const Catalog& catalog,
                        std::optional<Centering> centering);

// A message that points at a place in the user's text.
std::string FaultInFormula(std::string_view text, size_t place, std::string_view fault);

}  // namespace sluice
