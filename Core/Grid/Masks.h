// The arrays that say which points and cells have no data.
#pragma once

#include "Core/Grid/Catalog.h"

namespace sluice {

inline constexpr std::string_view kGhostArrayName = "vtkGhostType";

inline bool IsGhostArray(const ArrayInfo& array) {
  return array.name == kGhostArrayName && array.type == ScalarType::kUInt8 && array.components == 1;
}

inline bool IsMask(const ArrayInfo& array) {
  return IsGhostArray(array) ||
         (array.components == 1 && (array.name == "vtkValidPointMask" || array.name == "IBlank" ||
                                    array.name == "IBLANK" || array.name == "iblank"));
}

// For one value of a mask. Negative IBLANK values mark interfaces, which have data.
inline bool Hides(bool is_ghost_array, Centering centering, double value) {
  // These are the ghost bits of vtkDataSetAttributes.
  constexpr int kHiddenPoint = 2;
  constexpr int kRefinedOrHiddenCell = 8 | 32;
  if (!is_ghost_array) return value == 0;
  return (static_cast<int>(value) &
          (centering == Centering::kPoints ? kHiddenPoint : kRefinedOrHiddenCell)) != 0;
}

}  // namespace sluice
