#include "FieldFilters/FormulaText.h"

#include <charconv>
#include <map>
#include <numbers>

#include "Core/Base/Words.h"

namespace sluice {
namespace {

constexpr size_t kLongestFormula = 10'000;
constexpr size_t kDeepestBrackets = 100;
// VTK's parser writes the arguments of these two out three times.
constexpr int kDeepestCrossOrNorm = 6;

// The parser's loops, which need not end, and its assignments are not among these.
constexpr std::string_view kFunctions =
    "abs acos acosh asin asinh atan atan2 atanh avg ceil clamp cos cosh cot cross csc deg2grad "
    "deg2rad dot "
    "equal erf erfc exp expm1 floor frac grad2deg hypot iclamp if inrange ln log log10 log1p log2 "
    "logn mag mand "
    "max min mor mul ncdf norm not not_equal pow rad2deg root round roundn sec sgn sign sin sinc "
    "sinh sqrt sum "
    "tan tanh trunc";
constexpr std::string_view kConstants = "ihat jhat khat true false";
constexpr std::string_view kOperators = "and nand nor or xnor xor else";

bool IsListed(std::string_view list, std::string_view word) {
  return std::ranges::count(SplitWords(list), Lowered(word)) > 0;
}

bool IsOfName(char letter) {
  const auto code = static_cast<unsigned char>(letter);
  return code >= 128 || letter == '_' || (letter >= '0' && letter <= '9') ||
         ((code | 32) >= 'a' && (code | 32) <= 'z');
}

// An array and a component, by each name that an expression may give them.
using Variables = std::map<std::string, std::pair<int, int>, std::less<>>;

Variables VariablesOn(const Catalog& catalog, Centering centering) {
  constexpr std::array kTensorParts{"XX", "YY", "ZZ", "XY", "YZ", "XZ"};
  Variables variables;
  // An array's own name comes before that of another's component.
  for (const bool is_component : {false, true}) {
    for (int array = 0; array < std::ssize(catalog.arrays); ++array) {
      const ArrayInfo info = catalog.AtOneLevel(catalog.arrays[array]);
      if (info.centering != centering || info.IsCoordinates()) continue;
      if (!is_component && (info.components == 1 || info.components == 3))
        variables.try_emplace(info.name, array,
                              info.components == 1 ? 0 : FormulaVariable::kWholeVector);
      for (int at = 0; at < info.components && is_component && info.components > 1; ++at) {
        const auto add = [&](const auto& suffix) {
          variables.try_emplace(Text(info.name, "_", suffix), array, at);
        };
        add(at);
        if (info.components <= 3) add(std::string(1, "XYZ"[at]));
        if (info.components == 6) add(kTensorParts[at]);
        if (at < std::ssize(info.component_names) && !info.component_names[at].empty())
          add(info.component_names[at]);
      }
    }
  }
  for (int at = -1; at < 3; ++at)
    variables.try_emplace(Text("coords", std::string(at < 0 ? 0 : 1, "XYZ"[std::max(at, 0)])),
                          FormulaVariable::kCoordinates, at);
  return variables;
}

// A name that no array with that centering has.
struct UnknownName : Error {
  UnknownName(const std::string& message, size_t at) : Error(message), place(at) {}
  size_t place;
};

class FormulaReader {
 public:
  FormulaReader(std::string_view text, const Catalog& catalog, Centering centering)
      : text_(text),
        catalog_(catalog),
        variables_(VariablesOn(catalog, centering)),
        read_{.centering = centering} {}

  FormulaText Read() {
    while ((at_ = text_.find_first_not_of(" \t\r\n", at_)) != std::string_view::npos) {
      const char next = text_[at_];
      if (next == '.' || (next >= '0' && next <= '9')) {
        ReadNumber();
      } else if (next == '"' || IsOfName(next)) {
        ReadName();
      } else {
        ReadSign();
      }
    }
    at_ = text_.size();
    if (!open_.empty()) Fail(open_.back().bracket_place, "this bracket is never closed");
    if (last_ != Last::kValue && last_ != Last::kNumber && last_ != Last::kBracket)
      Fail(at_, "a value is missing");
    read_.parts.push_back({0, 0, read_.expression.size()});
    return read_;
  }

 private:
  enum class Last : uint8_t { kOperator, kFunction, kNumber, kValue, kBracket };
  struct Open {
    FormulaText::Part part;
    size_t bracket_place;
    bool is_repeated;
  };

  [[noreturn]] void Fail(size_t place, std::string_view fault) const {
    throw Error(FaultInFormula(text_, place, fault));
  }

  // A number or a bracket multiplies what follows it.
  void AddValue(size_t end, std::string_view expression, Last kind) {
    if (last_ == Last::kValue || (last_ == Last::kNumber && kind == Last::kNumber))
      Fail(at_, "an operator is missing");
    if (last_ == Last::kFunction) Fail(at_, "a function needs brackets around its arguments");
    call_ = {at_, read_.expression.size()};
    read_.expression += expression;
    last_ = kind;
    at_ = end;
  }

  void ReadNumber() {
    double number = 0;
    const auto [end, failure] = std::from_chars(&text_[at_], text_.data() + text_.size(), number);
    if (failure != std::errc())
      Fail(at_, text_[at_] == '.' ? "a dot product is written dot(a, b)"
                                  : "the number is too large or too small");
    AddValue(end - text_.data(), {&text_[at_], end}, Last::kNumber);
  }

  void ReadName() {
    const bool is_quoted = text_[at_] == '"';
    const size_t end =
        is_quoted ? text_.find('"', at_ + 1)
                  : std::find_if_not(text_.begin() + at_, text_.end(), IsOfName) - text_.begin();
    if (end == std::string_view::npos) Fail(at_, "this quote is never closed");
    const std::string_view name =
        is_quoted ? text_.substr(at_ + 1, end - at_ - 1) : text_.substr(at_, end - at_);
    const size_t after = end + (is_quoted ? 1 : 0);
    const bool is_call = !is_quoted && Trimmed(text_.substr(after)).starts_with('(');
    if (is_call && IsListed(kFunctions, name))
      return AddValue(after, Lowered(name), Last::kFunction);
    if (const auto found = variables_.find(name); found != variables_.end())
      return AddVariable(after, found->second);
    if (!is_quoted && IsListed(kConstants, name)) return AddValue(after, name, Last::kValue);
    if (!is_quoted && name == "pi")
      return AddValue(after, Text("(", std::numbers::pi, ")"), Last::kValue);
    if (!is_quoted && IsListed(kOperators, name)) return AddOperator(after, name);
    throw UnknownName(FaultInFormula(text_, at_, WhyUnknown(name, is_call)), at_);
  }

  [[nodiscard]] std::string WhyUnknown(std::string_view name, bool is_call) const {
    if (IsListed(kFunctions, name)) return "a function needs brackets around its arguments";
    const auto array = std::ranges::find(catalog_.arrays, name, &ArrayInfo::name);
    if (name.empty() || array == catalog_.arrays.end()) {
      return Text("there is no ", is_call ? "function or " : "", "array ", Quoted(name),
                  ". The input has ", Describe(catalog_.arrays),
                  ". A name with spaces or signs goes in double quotes");
    }
    if (array->centering == read_.centering)
      return Text("the ", Describe(*array),
                  " is no scalar or 3D vector. Name its components, as in ", name, "_0");
    return Text("this is the ", Describe(*array), ", but the result is on ",
                read_.centering == Centering::kPoints ? "points" : "cells",
                ". The arrays must all be on points or all on cells");
  }

  // The parser drops all spaces, so brackets keep a scalar apart from a word beside it.
  void AddVariable(size_t end, const std::pair<int, int>& found) {
    const auto place_in = [](auto& list, const auto& item) {
      if (std::ranges::count(list, item) == 0) list.push_back(item);
      return static_cast<int>(std::ranges::find(list, item) - list.begin());
    };
    const FormulaVariable variable{
        found.first < 0 ? found.first : place_in(read_.inputs, static_cast<uint32_t>(found.first)),
        found.second};
    const std::string name = Text("v", place_in(read_.variables, variable), "_");
    AddValue(end, variable.component == FormulaVariable::kWholeVector ? name : Text("(", name, ")"),
             Last::kValue);
  }

  void AddOperator(size_t end, std::string_view sign) {
    if ((last_ == Last::kOperator && sign != "-" && sign != "+") || last_ == Last::kFunction)
      Fail(at_, "a value is missing before this");
    read_.expression += sign;
    last_ = Last::kOperator;
    at_ = end;
  }

  void ReadSign() {
    const char sign = text_[at_];
    if (sign == '(' || sign == '[' || sign == '{') return OpenBracket();
    if (sign == ')' || sign == ']' || sign == '}') return CloseBracket();
    for (const std::string_view known : {"<=", ">=", "==", "!=", "<>", "+", "-", "*", "/", "%",
                                         "^",  "<",  ">",  "=",  "&",  "|", ",", "?", ":", ";"}) {
      if (!text_.substr(at_).starts_with(known)) continue;
      if (known == "," && open_.empty()) break;
      return AddOperator(at_ + known.size(), known);
    }
    Fail(at_, "this sign has no meaning here");
  }

  void OpenBracket() {
    const bool is_call = last_ == Last::kFunction;
    const std::string_view called = std::string_view(read_.expression).substr(call_.first);
    open_.push_back({is_call ? call_ : FormulaText::Part{at_, read_.expression.size()}, at_,
                     is_call && (called == "cross" || called == "norm")});
    if (open_.size() > kDeepestBrackets)
      Fail(at_, Text("brackets go over ", kDeepestBrackets, " deep"));
    if (std::ranges::count(open_, true, &Open::is_repeated) > kDeepestCrossOrNorm)
      Fail(call_.place,
           Text("cross and norm go over ", kDeepestCrossOrNorm, " deep. Use two filters"));
    read_.expression += text_[at_++];
    last_ = Last::kOperator;
  }

  void CloseBracket() {
    const char opening = text_[at_] == ')' ? '(' : text_[at_] == ']' ? '[' : '{';
    if (open_.empty() || text_[open_.back().bracket_place] != opening)
      Fail(at_, "this bracket closes nothing");
    if (last_ == Last::kOperator && text_[at_] != '}') Fail(at_, "a value is missing before this");
    read_.expression += text_[at_++];
    FormulaText::Part& part = read_.parts.emplace_back(open_.back().part);
    part.size = read_.expression.size() - part.first;
    open_.pop_back();
    last_ = Last::kBracket;
  }

  std::string_view text_;
  const Catalog& catalog_;
  Variables variables_;
  FormulaText read_;
  size_t at_ = 0;
  Last last_ = Last::kOperator;
  FormulaText::Part call_;  // Where the last value began.
  std::vector<Open> open_;
};

}  // namespace

FormulaText ReadFormula(const std::string& text, const Catalog& catalog,
                        std::optional<Centering> centering) {
  if (text.size() > kLongestFormula)
    throw Error("Function has ", text.size(), " characters; the limit is ", kLongestFormula, ".");
  try {
    return FormulaReader(text, catalog, centering.value_or(Centering::kPoints)).Read();
  } catch (const UnknownName& on_points) {
    if (centering) throw;
    try {
      return FormulaReader(text, catalog, Centering::kCells).Read();
    } catch (const UnknownName& on_cells) {
      throw Error((on_cells.place > on_points.place ? on_cells : on_points).what());
    }
  }
}

std::string FaultInFormula(std::string_view text, size_t place, std::string_view fault) {
  constexpr size_t kShownBefore = 60;
  const auto width_of = [](std::string_view bytes) {
    return std::ranges::count_if(bytes, [](char byte) { return (byte & 0xc0) != 0x80; });
  };
  const size_t first = place - std::min(place, kShownBefore);
  std::string shown(text.substr(first, 2 * kShownBefore));
  std::ranges::replace_if(
      shown, [](char letter) { return letter == '\n' || letter == '\r' || letter == '\t'; }, ' ');
  return Text("Function, at character ", width_of(text.substr(0, place)) + 1, ": ", fault, ".\n  ",
              shown, "\n  ", std::string(width_of(text.substr(first, place - first)), ' '), "^");
}

}  // namespace sluice
