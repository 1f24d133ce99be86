#include "FieldFilters/ColumnProgram.h"

#include <charconv>
#include <map>

#include "Core/Base/Words.h"

namespace sluice {
namespace {

using PlainFunction = double (*)(double);

PlainFunction FunctionNamed(std::string_view name) {
  static const std::map<std::string_view, PlainFunction> functions{
      {"abs", ::fabs},  {"acos", ::acos}, {"asin", ::asin}, {"atan", ::atan}, {"cos", ::cos},
      {"cosh", ::cosh}, {"exp", ::exp},   {"ln", ::log},    {"log", ::log},   {"log10", ::log10},
      {"sin", ::sin},   {"sinh", ::sinh}, {"sqrt", ::sqrt}, {"tan", ::tan},   {"tanh", ::tanh}};
  const auto found = functions.find(name);
  return found != functions.end() ? found->second : nullptr;
}

// A result has a column of its own, so the compiler is free to use vector instructions.
template <class Operation>
void ForEachRow(const ColumnProgram::Column& a, const ColumnProgram::Column& b,
                ColumnProgram::Column& out, const Operation& operation) {
  const double* __restrict left = a.data();
  const double* __restrict right = b.data();
  double* __restrict results = out.data();
  for (size_t row = 0; row < ColumnProgram::kRows; ++row)
    results[row] = operation(left[row], right[row]);
}

}  // namespace

// Parses by recursive descent. ReadFormula has bounded the depth of the brackets.
class ColumnProgram::Compiler {
 public:
  struct NotArithmetic {};

  Compiler(const FormulaText& text, const std::function<double(const std::string&)>& number_of)
      : rest_(text.expression), number_of_(number_of) {
    for (const FormulaVariable& variable : text.variables) {
      Value& columns =
          variables_.emplace_back(variable.component == FormulaVariable::kWholeVector ? 3 : 1);
      for (size_t& column : columns) column = program_.column_count_++;
    }
  }

  ColumnProgram Compile() {
    program_.results_ = Sum();
    Require(rest_.empty());
    return program_;
  }

 private:
  using Value = std::vector<size_t>;  // The columns of a scalar or of a vector.
  static constexpr size_t kMostColumns = 1000;

  static void Require(bool holds) {
    if (!holds) throw NotArithmetic();
  }

  bool Take(char sign) {
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  size_t NewColumn() {
    Require(program_.column_count_ < kMostColumns);
    return program_.column_count_++;
  }
  size_t Constant(double value) {
    return program_.constants_.emplace_back(NewColumn(), value).first;
  }
  size_t Apply(char operation, size_t left, size_t right, PlainFunction function = nullptr) {
    return program_.steps_.emplace_back(Step{operation, left, right, function, NewColumn()}).out;
  }

  Value Apply(char operation, const Value& left, const Value& right) {
    Value result(std::max(left.size(), right.size()));
    for (size_t at = 0; at < result.size(); ++at)
      result[at] = Apply(operation, left[at % left.size()], right[at % right.size()]);
    return result;
  }

  // Operands with either of two signs between them, from left to right.
  Value Chain(std::string_view signs, Value (Compiler::*operand)()) {
    Value value = (this->*operand)();
    while (rest_.starts_with(signs[0]) || rest_.starts_with(signs[1])) {
      const char sign = rest_[0];
      rest_.remove_prefix(1);
      value = Apply(sign, value, (this->*operand)());
    }
    return value;
  }
  Value Sum() { return Chain("+-", &Compiler::Product); }
  Value Product() { return Chain("*/", &Compiler::Power); }

  Value Power() {
    const bool is_negated = Take('-');
    Value value = Operand();
    if (Take('^')) {
      const bool is_square =
          rest_.starts_with('2') &&
          rest_.substr(1, 1).find_first_of("0123456789.eE") == std::string_view::npos;
      const Value exponent = Operand();
      value = is_square ? Apply('*', value, value) : Apply('^', value, exponent);
    }
    return is_negated ? Apply('*', {Constant(-1)}, value) : value;
  }

  Value Operand() {
    if (Take('(')) return Closed(Sum());
    double number = 0;
    const auto [end, failure] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    const size_t size =
        failure == std::errc() ? end - rest_.data() : rest_.find_first_of("+-*/^(),");
    const std::string word = Lowered(rest_.substr(0, size));
    rest_.remove_prefix(word.size());
    if (failure == std::errc()) return {Constant(number_of_(word))};
    if (word.size() == 4 && word.ends_with("hat"))
      return {Constant(word[0] == 'i' ? 1 : 0), Constant(word[0] == 'j' ? 1 : 0),
              Constant(word[0] == 'k' ? 1 : 0)};
    for (size_t at = 0; at < variables_.size(); ++at) {
      if (word == Text("v", at, "_")) return variables_[at];
    }
    Require(Take('('));
    const Value first = Sum();
    return Closed(Take(',') ? Call(word, first, Sum()) : Call(word, first));
  }

  Value Closed(Value value) {
    Require(Take(')'));
    return value;
  }

  Value Call(const std::string& name, const Value& argument) {
    if (name == "norm") return Apply('/', argument, Call("mag", argument));
    if (name == "mag") return Call("sqrt", Call("dot", argument, argument));
    Require(argument.size() == 1 && FunctionNamed(name) != nullptr);
    return {Apply(0, argument[0], argument[0], FunctionNamed(name))};
  }

  Value Call(const std::string& name, const Value& a, const Value& b) {
    Require(a.size() == 3 && b.size() == 3 && (name == "dot" || name == "cross"));
    if (name == "cross") {
      const Value first = Apply('*', {a[1], a[2], a[0]}, {b[2], b[0], b[1]});
      return Apply('-', first, Apply('*', {a[2], a[0], a[1]}, {b[1], b[2], b[0]}));
    }
    const Value terms = Apply('*', a, b);
    return {Apply('+', Apply('+', terms[0], terms[1]), terms[2])};
  }

  std::string_view rest_;
  const std::function<double(const std::string&)>& number_of_;
  std::vector<Value> variables_;
  ColumnProgram program_;
};

std::optional<ColumnProgram> ColumnProgram::Compile(
    const FormulaText& text, const std::function<double(const std::string&)>& number_of) {
  try {
    return Compiler(text, number_of).Compile();
  } catch (const Compiler::NotArithmetic&) {
    return std::nullopt;
  }
}

std::vector<ColumnProgram::Column> ColumnProgram::NewColumns() const {
  std::vector<Column> columns(column_count_);
  for (const auto& [column, value] : constants_) columns[column].fill(value);
  return columns;
}

void ColumnProgram::Run(std::span<Column> columns) const {
  for (const Step& step : steps_) {
    const auto run = [&](const auto& operation) {
      ForEachRow(columns[step.left], columns[step.right], columns[step.out], operation);
    };
    switch (step.operation) {
      case '+': run(std::plus()); break;
      case '-': run(std::minus()); break;
      case '*': run(std::multiplies()); break;
      case '/': run(std::divides()); break;
      case '^': run([](double base, double exponent) { return std::pow(base, exponent); }); break;
      default: run([&](double argument, double) { return step.function(argument); });
    }
  }
}

}  // namespace sluice
