// The arithmetic part of Calculator's language, evaluated on many tuples at once. VTK's parser
// takes about a microsecond for each.
#pragma once

#include <functional>

#include "FieldFilters/FormulaText.h"

namespace sluice {

// Immutable. A *column* holds one scalar for each of kRows tuples.
class ColumnProgram {
 public:
  static constexpr size_t kRows = 128;
  using Column = std::array<double, kRows>;

  // Returns nothing for an expression that is more than arithmetic, such as a comparison.
  // `number_of` gives the value of a number as it is written.
  static std::optional<ColumnProgram> Compile(
      const FormulaText& text, const std::function<double(const std::string&)>& number_of);

  // Room for Run, with the constants in place. The first columns are for the caller to fill: the
  // text's variables in turn, with three for a vector.
  [[nodiscard]] std::vector<Column> NewColumns() const;
  void Run(std::span<Column> columns) const;
  // The columns of the result's components.
  [[nodiscard]] const std::vector<size_t>& results() const { return results_; }

 private:
  class Compiler;
  struct Step {
    char operation = 0;  // One of + - * / ^, or 0 to call the function.
    size_t left = 0;
    size_t right = 0;
    double (*function)(double) = nullptr;
    size_t out = 0;
  };

  size_t column_count_ = 0;
  std::vector<std::pair<size_t, double>> constants_;
  std::vector<Step> steps_;
  std::vector<size_t> results_;
};

}  // namespace sluice
