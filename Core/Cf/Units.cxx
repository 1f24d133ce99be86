#include "Core/Cf/Units.h"

#include <algorithm>
#include <cmath>

#include "Core/Base/Words.h"
#include "Core/Grid/Conventions.h"

namespace sluice {
namespace {

std::optional<Unit> NamedUnit(const std::string& name) {
  constexpr std::array<std::pair<const char*, Unit>, 15> kUnits{{
      {"m meter metre gpm", {1, kLength}},
      {"km kilometer kilometre", {1e3, kLength}},
      {"cm centimeter centimetre", {1e-2, kLength}},
      {"mm millimeter millimetre", {1e-3, kLength}},
      {"um micron micrometer micrometre", {1e-6, kLength}},
      {"ft foot feet", {0.3048, kLength}},
      {"pa pascal", {1, kPressure}},
      {"hpa hectopascal mb mbar millibar", {100, kPressure}},
      {"kpa kilopascal", {1e3, kPressure}},
      {"dbar decibar", {1e4, kPressure}},
      {"bar", {1e5, kPressure}},
      {"knot kt", {1852.0 / 3600, kSpeed}},
      {"mps", {1, kSpeed}},
      {"mph", {0.44704, kSpeed}},
      {"none nondimensional dimensionless unitless level layer sigma sigma_level index", {}},
  }};
  if (const auto seconds = SecondsIn(name)) return Unit{*seconds, kDuration};
  for (const auto& [names, unit] : kUnits) {
    for (const std::string& known : SplitWords(names)) {
      if (name == known || (known.size() > 1 && name == known + "s")) return unit;
    }
  }
  return std::nullopt;
}

// A number, or a name with or without a power.
std::optional<Unit> ParseFactor(const std::string& word) {
  if (const auto number = ParseNumber(word))
    return *number > 0 && std::isfinite(*number) ? std::optional(Unit{*number}) : std::nullopt;
  // As a velocity's unit, this never means "per millisecond".
  if (word == "ms-1" || word == "cms-1") return Unit{word[0] == 'c' ? 0.01 : 1, kSpeed};
  const size_t end = std::min(word.find_first_of("+-0123456789"), word.size());
  std::optional<Unit> unit = NamedUnit(word.substr(0, end));
  const double power = end < word.size() ? ParseNumber(word.substr(end)).value_or(0.5) : 1;
  if (!unit || power != std::floor(power) || std::abs(power) > 9) return std::nullopt;
  unit->in_si = std::pow(unit->in_si, power);
  for (int& exponent : unit->dimension) exponent *= static_cast<int>(power);
  return unit;
}

}  // namespace

std::optional<Unit> ParseUnit(std::string_view text) {
  const std::string lowered = Lowered(text);
  std::string spaced;
  for (size_t at = 0; at < lowered.size(); ++at) {
    const char letter = lowered[at];
    const char next = lowered[at + 1];
    if (letter == '*' && next == '*') {
      ++at;
    } else if (letter == '/') {
      spaced += " per ";
    } else if (letter == '*' || (letter == '.' && next >= 'a' && next <= 'z')) {
      spaced += ' ';
    } else if (letter != '^') {
      spaced += letter;
    }
  }
  Unit product;
  int sign = 1;
  for (const std::string& word : SplitWords(spaced == "-" ? "" : spaced)) {
    if (word == "per") {
      sign = -1;
      continue;
    }
    const auto factor = ParseFactor(word);
    if (!factor) return std::nullopt;
    product.in_si = sign > 0 ? product.in_si * factor->in_si : product.in_si / factor->in_si;
    for (size_t at = 0; at < 3; ++at) product.dimension[at] += sign * factor->dimension[at];
    sign = 1;
  }
  return sign > 0 && product.in_si > 0 && std::isfinite(product.in_si) ? std::optional(product)
                                                                       : std::nullopt;
}

}  // namespace sluice
