// The order of a series whose files are told apart by the numbers in their names.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace sluice {

// The places of the paths by their numbers, so that u_2 comes before u_10 and t0.25 before t0.5.
// Paths that differ in more than their numbers keep their order.
std::vector<size_t> NumericOrder(std::span<const std::string> paths);

// As a shell lists the matches of a pattern, in any locale.
bool AreInAlphabeticalOrder(std::span<const std::string> paths);

}  // namespace sluice
