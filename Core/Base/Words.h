// Text as users and their programs write it. Only ASCII has a case, whatever the locale.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "Core/Base/Error.h"

namespace sluice {

std::string Lowered(std::string_view text);
std::string_view Trimmed(std::string_view text);
std::vector<std::string> SplitWords(std::string_view text, std::string_view separators = " \t\r\n");

// The number has a decimal point in every locale. It may have spaces around it, a plus sign or
// Fortran's exponent.
std::optional<double> ParseNumber(std::string_view text);

// Each in quotes, with commas between. Past a dozen, only how many more there are.
std::string QuotedList(const std::vector<std::string>& names);

// Cuts it to at most that many bytes, between two UTF-8 characters.
std::string Shortened(std::string_view text, size_t bytes);

}  // namespace sluice
