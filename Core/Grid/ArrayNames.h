// Arrays as users choose them, by name.
#pragma once

#include "Core/Grid/Catalog.h"

namespace sluice {

// The arrays' names, each once, without those of the coordinates and masks.
std::vector<std::string> NamesOf(const std::vector<ArrayInfo>& arrays);

// Throws Error, naming the property and what `owner` has instead, unless each name is an array's.
void CheckArrayNames(const std::vector<std::string>& names, const std::vector<ArrayInfo>& arrays,
                     std::string_view property, std::string_view owner);

// One array that a user chose. If no array with that centering has the name, one with the other
// centering is taken.
struct NamedArray {
  std::string name;
  Centering centering = Centering::kPoints;

  // With no name it is the active scalars, or else the active vectors, or else the first. Throws as
  // CheckArrayNames does.
  [[nodiscard]] uint32_t In(const std::vector<ArrayInfo>& arrays, std::string_view property) const;
};

}  // namespace sluice
