#include "FieldFilters/Formula.h"

#include <vtkCallbackCommand.h>
#include <vtkExprTkFunctionParser.h>
#include <vtkNew.h>

#include "Core/Grid/MissingValues.h"

namespace sluice {
namespace {

// 1 or 3, or else 0. The parser's messages, which would name our own variables, are not shown.
int ComponentsOf(vtkExprTkFunctionParser* parser) {
  return parser->IsScalarResult() != 0 ? 1 : parser->IsVectorResult() != 0 ? 3 : 0;
}

}  // namespace

Formula::Formula(const std::string& text, const Catalog& catalog,
                 std::optional<Centering> centering, double replacement)
    : text_(ReadFormula(text, catalog, centering)), replacement_(replacement) {
  components_ = ComponentsOf(idle_.emplace_back(NewParser(text_.expression)));
  if (components_ == 0) Explain(text);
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

// The parser does not say where, so this finds the first part that it refuses alone.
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

std::vector<double> Formula::Evaluate(size_t count, std::span<const Input> inputs,
                                      std::span<const Vec3> places) const {
  Parser parser;
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    parser = idle_.back();
    idle_.pop_back();
  }
  if (parser == nullptr) parser = NewParser(text_.expression);
  const MissingValues missing;
  std::vector<double> results(count * components_, kNaN);
  std::vector<double> scalars;
  for (size_t at = 0; at < count; ++at) {
    bool lacks_value = false;
    int vectors = 0;
    int singles = 0;
    scalars.clear();
    for (const auto& [input, component] : text_.variables) {
      const double* tuple =
          input < 0 ? places[at].data()
                    : &inputs[input].values[at / inputs[input].repeats * inputs[input].width];
      if (component == FormulaVariable::kWholeVector) {
        lacks_value |= std::isnan(tuple[0]);
        parser->SetVectorVariableValue(vectors++, tuple[0], tuple[1], tuple[2]);
        continue;
      }
      lacks_value |= std::isnan(tuple[component]);
      parser->SetScalarVariableValue(singles++, tuple[component]);
      if (input >= 0 && inputs[input].width == 1) scalars.push_back(tuple[0]);
    }
    // The scalars that a velocity is made of have its fill values.
    const bool may_be_fill = components_ == 3 && (scalars.size() == 2 || scalars.size() == 3) &&
                             missing.MayBeMissing(scalars[0]);
    if (lacks_value ||
        (may_be_fill && scalars[0] == scalars[1] && missing.IsMissingVelocity(scalars)))
      continue;
    if (components_ == 1) {
      results[at] = parser->GetScalarResult();
    } else {
      std::copy_n(parser->GetVectorResult(), 3, &results[3 * at]);
    }
  }
  const std::lock_guard lock(mutex_);
  idle_.push_back(parser);
  return results;
}

}  // namespace sluice
