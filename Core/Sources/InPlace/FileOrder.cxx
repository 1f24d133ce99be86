#include "Core/Sources/InPlace/FileOrder.h"

#include <algorithm>
#include <numeric>

#include "Core/Base/Words.h"

namespace sluice {
namespace {

constexpr std::string_view kDigits = "0123456789";

struct NumberedName {
  std::string pattern;  // With a null for each number.
  std::vector<long double> numbers;
};

// With `has_decimals`, "0.25" and "1e-05" are one number each.
NumberedName SplitNumbers(const std::string& path, bool has_decimals) {
  NumberedName name;
  const auto end_of_digits = [&](size_t at) {
    return std::min(path.find_first_not_of(kDigits, at), path.size());
  };
  const auto continues = [&](size_t at, std::string_view mark) {
    return has_decimals && path.compare(at, mark.size(), mark) == 0 &&
           end_of_digits(at + mark.size()) > at + mark.size();
  };
  for (size_t at = 0; at < path.size();) {
    size_t end = end_of_digits(at);
    if (end == at) {
      name.pattern += path[at++];
      continue;
    }
    long double number = 0;
    for (size_t digit = at; digit < end; ++digit) number = 10 * number + (path[digit] - '0');
    const size_t whole_end = end;
    if (continues(end, ".")) end = end_of_digits(end + 1);
    if (continues(end, "e-") || continues(end, "e+")) end = end_of_digits(end + 2);
    if (end > whole_end) number = ParseNumber(path.substr(at, end - at)).value_or(0);
    name.pattern += '\0';
    name.numbers.push_back(number);
    at = end;
  }
  return name;
}

// Empty unless the paths have one pattern, and no two have the same numbers.
std::vector<size_t> OrderOfNumbers(std::span<const std::string> paths, bool has_decimals) {
  std::vector<NumberedName> names;
  for (const std::string& path : paths) {
    names.push_back(SplitNumbers(path, has_decimals));
    if (names.back().pattern != names[0].pattern) return {};
  }
  std::vector<size_t> order(paths.size());
  std::iota(order.begin(), order.end(), 0);
  const auto numbers = [&](size_t at) -> const auto& { return names[at].numbers; };
  std::ranges::sort(order, {}, numbers);
  if (std::ranges::adjacent_find(order, {}, numbers) != order.end()) order.clear();
  return order;
}

}  // namespace

std::vector<size_t> NumericOrder(std::span<const std::string> paths) {
  // Where run1.1 and run1.10 are both present, what follows the point is a counter.
  for (const bool has_decimals : {true, false}) {
    if (auto order = OrderOfNumbers(paths, has_decimals); !order.empty()) return order;
  }
  std::vector<size_t> given(paths.size());
  std::iota(given.begin(), given.end(), 0);
  return given;
}

bool AreInAlphabeticalOrder(std::span<const std::string> paths) {
  const auto without_punctuation = [](std::string path) {
    std::erase_if(path,
                  [](char letter) { return letter == '.' || letter == '_' || letter == '-'; });
    return path;
  };
  return std::ranges::is_sorted(paths) || std::ranges::is_sorted(paths, {}, without_punctuation);
}

}  // namespace sluice
