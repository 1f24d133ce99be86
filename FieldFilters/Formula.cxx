#include "FieldFilters/Formula.h"

#include <vtkCallbackCommand.h>
#include <vtkExprTkFunctionParser.h>
#include <vtkNew.h>

#include "Core/Base/Hash.h"
#include "Core/Grid/MissingValues.h"

namespace sluice {
namespace {

// Returns 1 for a scalar, 3 for a vector, and 0 for an expression that the parser refuses. The
// parser's messages, which would name our own variables, are not shown.
int ComponentsOf(vtkExprTkFunctionParser* parser) {
  return parser->IsScalarResult() != 0 ? 1 : parser->IsVectorResult() != 0 ? 3 : 0;
}

void Gather(const double* values, size_t stride, size_t rows, ColumnProgram::Column& column) {
  for (size_t row = 0; row < rows; ++row) column[row] = values[row * stride];
}

}  // namespace

Formula::Formula(const std::string& text, const Catalog& catalog,
                 std::optional<Centering> centering, double replacement)
    : text_(ReadFormula(text, catalog, centering)), replacement_(replacement) {
  components_ = ComponentsOf(idle_.emplace_back(NewParser(text_.expression)));
  if (components_ == 0) Explain(text);
  Compile();
}

// The program is used only if it gives the parser's very bits, which rearranging a product can
// spoil.
void Formula::Compile() {
  constexpr size_t kTried = 64;
  auto program = ColumnProgram::Compile(
      text_, [&](const std::string& number) { return NewParser(number)->GetScalarResult(); });
  if (!program || std::ssize(program->results()) != components_) return;
  uint64_t state = 0;
  const auto any = [&] { return static_cast<double>(Mix(++state) >> 11) * 0x1.8p-53 - 0.25; };
  std::vector<Input> inputs(text_.inputs.size(), {{}, 3});
  for (const auto& [input, component] : text_.variables) {
    if (input >= 0) inputs[input].width = std::max<size_t>(inputs[input].width, component + 1);
  }
  for (Input& input : inputs)
    std::generate_n(std::back_inserter(input.values), kTried * input.width, any);
  std::vector<Vec3> places(kTried);
  for (Vec3& place : places) place = {any(), any(), any()};
  const std::vector<double> wanted = Evaluate(kTried, inputs, places);
  program_ = std::move(program);
  const auto are_same = [](double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b));
  };
  if (!std::ranges::equal(Evaluate(kTried, inputs, places), wanted, are_same)) program_.reset();
}

Formula::~Formula() = default;

Formula::Parser Formula::NewParser(const std::string& expression) const {
  auto parser = Parser::New();
  const vtkNew<vtkCallbackCommand> ignore;
  parser->AddObserver(vtkCommand::ErrorEvent, ignore);
  parser->AddObserver(vtkCommand::WarningEvent, ignore);
  parser->ReplaceInvalidValuesOn();
  parser->SetReplacementValue(replacement_);
  for (size_t at = 0; at < text_.variables.size(); ++at) {
    const std::string name = Text("v", at, "_");
    text_.variables[at].component == FormulaVariable::kWholeVector
        ? parser->SetVectorVariableValue(name, 1, 1, 1)
        : parser->SetScalarVariableValue(name, 1);
  }
  parser->SetFunction(expression.c_str());
  return parser;
}

// The parser does not say where the fault is, so this finds the first part that it refuses alone.
void Formula::Explain(const std::string& text) const {
  constexpr size_t kMostTried = 200;
  size_t place = 0;
  for (const FormulaText::Part& part :
       std::span(text_.parts).first(std::min(text_.parts.size(), kMostTried))) {
    if (ComponentsOf(NewParser(text_.expression.substr(part.first, part.size))) != 0) continue;
    place = part.place;
    break;
  }
  throw Error(FaultInFormula(text, place,
                             "what starts here has the wrong number of arguments, or has a vector "
                             "in place of a scalar or a scalar in place of a vector"));
}

// An input is missing if it is NaN. Where two or three scalars are joined into a vector, they are
// also missing if together they look like a velocity's fill value.
bool Formula::LacksValue(size_t at, std::span<const Input> inputs,
                         std::span<const Vec3> places) const {
  static const MissingValues missing;
  std::array<double, 3> scalars{};
  size_t count = 0;
  for (const auto& [input, component] : text_.variables) {
    const double value =
        (input < 0 ? places[at].data() : inputs[input].TupleAt(at))[std::max(component, 0)];
    if (std::isnan(value)) return true;
    if (input >= 0 && inputs[input].width == 1) scalars[std::min<size_t>(count++, 2)] = value;
  }
  return components_ == 3 && (count == 2 || count == 3) && scalars[0] == scalars[1] &&
         missing.MayBeMissing(scalars[0]) &&
         missing.IsMissingVelocity(std::span(scalars).first(count));
}

void Formula::Parse(vtkExprTkFunctionParser& parser, size_t at, std::span<const Input> inputs,
                    std::span<const Vec3> places, double* out) const {
  int vectors = 0;
  int scalars = 0;
  for (const auto& [input, component] : text_.variables) {
    const double* tuple = input < 0 ? places[at].data() : inputs[input].TupleAt(at);
    component == FormulaVariable::kWholeVector
        ? parser.SetVectorVariableValue(vectors++, tuple[0], tuple[1], tuple[2])
        : parser.SetScalarVariableValue(scalars++, tuple[component]);
  }
  if (components_ == 1) *out = parser.GetScalarResult();
  if (components_ == 3) std::copy_n(parser.GetVectorResult(), 3, out);
}

void Formula::RunProgram(std::span<const Input> inputs, std::span<const Vec3> places,
                         std::span<double> results) const {
  const size_t width = components_;
  std::vector<ColumnProgram::Column> columns = program_->NewColumns();
  for (size_t first = 0; first < results.size() / width; first += ColumnProgram::kRows) {
    const size_t rows = std::min(ColumnProgram::kRows, results.size() / width - first);
    for (auto column = columns.begin(); const auto& [input, component] : text_.variables) {
      const bool is_vector = component == FormulaVariable::kWholeVector;
      for (int part = is_vector ? 0 : component; part <= (is_vector ? 2 : component);
           ++part, ++column) {
        if (input < 0) {
          Gather(places[first].data() + part, 3, rows, *column);
        } else if (inputs[input].repeats == 1) {
          Gather(inputs[input].TupleAt(first) + part, inputs[input].width, rows, *column);
        } else {
          for (size_t row = 0; row < rows; ++row)
            (*column)[row] = inputs[input].TupleAt(first + row)[part];
        }
      }
    }
    program_->Run(columns);
    for (size_t part = 0; part < width; ++part) {
      const ColumnProgram::Column& column = columns[program_->results()[part]];
      for (size_t row = 0; row < rows; ++row) results[(first + row) * width + part] = column[row];
    }
  }
}

// The parser has the last word on any result that is not finite.
std::vector<double> Formula::Evaluate(size_t count, std::span<const Input> inputs,
                                      std::span<const Vec3> places) const {
  Parser parser;
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    parser = idle_.back();
    idle_.pop_back();
  }
  if (parser == nullptr) parser = NewParser(text_.expression);
  std::vector<double> results(count * components_, kNaN);
  if (program_) RunProgram(inputs, places, results);
  // Arithmetic passes NaN on, so only fill values must be looked for beside a finite result.
  const bool may_hide_gaps =
      text_.expression.find('^') != std::string::npos ||
      (components_ == 3 && std::ranges::count(inputs, 1U, &Input::width) > 1);
  for (size_t at = 0; at < count; ++at) {
    double* out = &results[at * components_];
    const bool is_finite = std::isfinite(components_ == 1 ? out[0] : out[0] + out[1] + out[2]);
    if (is_finite && !may_hide_gaps) continue;
    if (LacksValue(at, inputs, places)) {
      std::fill_n(out, components_, kNaN);
    } else if (!is_finite) {
      Parse(*parser, at, inputs, places, out);
    }
  }
  const std::lock_guard lock(mutex_);
  idle_.push_back(parser);
  return results;
}

}  // namespace sluice
