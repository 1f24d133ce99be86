// What a field consists of: its grid, arrays and times.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "Core/Grid/Tiling.h"

namespace sluice {

inline constexpr int kMaxComponents = 4096;
inline constexpr int64_t kMaxPageBytes = 256 * kMiB;

struct ArrayInfo {
  std::string name;
  Centering centering = Centering::kPoints;
  ScalarType type = ScalarType::kFloat32;
  int components = 1;

  // Kept so that readers can give back the array they were given.
  int vtk_type = 0;    // Tells apart types of one size, such as long and vtkIdType.
  uint32_t roles = 0;  // Bit n: it is the active attribute n of vtkDataSetAttributes.
  std::vector<std::string> component_names;

  [[nodiscard]] int64_t TupleBytes() const { return components * SizeOf(type); }
};

struct Catalog {
  Grid grid;
  Index3 blocklet_cells = kDefaultBlockletCells;
  std::vector<ArrayInfo> arrays;  // Keys number them by their place here.
  std::vector<double> times;      // Ascending. Empty for one step that has no time.

  [[nodiscard]] Tiling tiling() const { return {grid, blocklet_cells}; }
  [[nodiscard]] int64_t PageBytes(uint32_t array, uint64_t blocklet) const {
    return tiling().Page(arrays[array].centering, blocklet).Count() * arrays[array].TupleBytes();
  }
  [[nodiscard]] uint32_t StepCount() const {
    return std::max<uint32_t>(1, static_cast<uint32_t>(times.size()));
  }
};

std::optional<uint32_t> FindArray(const std::vector<ArrayInfo>& arrays, std::string_view name,
                                  Centering centering);

// Such as `point array "U"`, and a list of those.
std::string Describe(const ArrayInfo& array);
std::string Describe(const std::vector<ArrayInfo>& arrays);

}  // namespace sluice
