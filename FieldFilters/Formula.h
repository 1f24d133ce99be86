// An expression in the language of ParaView's Calculator, evaluated by the same parser.
#pragma once

#include <vtkSmartPointer.h>

#include <mutex>

#include "FieldFilters/ColumnProgram.h"

class vtkExprTkFunctionParser;

namespace sluice {

// Thread-safe.
class Formula {
 public:
  // `replacement` stands in for results such as 1/0. Throws Error, naming Function.
  Formula(const std::string& text, const Catalog& catalog, std::optional<Centering> centering,
          double replacement);
  ~Formula();

  [[nodiscard]] const FormulaText& text() const { return text_; }
  [[nodiscard]] int components() const { return components_; }

  struct Input {
    std::vector<double> values;
    size_t width = 1;
    size_t repeats = 1;  // So many results in a row take each tuple.

    [[nodiscard]] const double* TupleAt(size_t at) const {
      return &values[(repeats == 1 ? at : at / repeats) * width];
    }
  };
  // `inputs` are those of text(), and `places` may be empty unless it uses coordinates. A result is
  // NaN where an input has no value.
  [[nodiscard]] std::vector<double> Evaluate(size_t count, std::span<const Input> inputs,
                                             std::span<const Vec3> places) const;

 private:
  using Parser = vtkSmartPointer<vtkExprTkFunctionParser>;

  [[nodiscard]] Parser NewParser(const std::string& expression) const;
  void Compile();
  [[nodiscard]] bool LacksValue(size_t at, std::span<const Input> inputs,
                                std::span<const Vec3> places) const;
  void Parse(vtkExprTkFunctionParser& parser, size_t at, std::span<const Input> inputs,
             std::span<const Vec3> places, double* out) const;
  void RunProgram(std::span<const Input> inputs, std::span<const Vec3> places,
                  std::span<double> results) const;
  [[noreturn]] void Explain(const std::string& text) const;

  FormulaText text_;
  std::optional<ColumnProgram> program_;
  double replacement_;
  int components_ = 1;
  mutable std::mutex mutex_;
  mutable std::vector<Parser> idle_;
};

}  // namespace sluice
