// What a field consists of: its zones, arrays and times.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "Core/Grid/BoundsTree.h"
#include "Core/Grid/Conventions.h"
#include "Core/Grid/Tiling.h"

namespace sluice {

inline constexpr int kMaxComponents = 4096;
inline constexpr int64_t kMaxPageBytes = 256 * kMiB;
inline constexpr size_t kMaxZones = 1 << 17;
inline constexpr size_t kMaxBlockDepth = 64;
// Bits of ArrayInfo::roles.
inline constexpr uint32_t kActiveScalars = 1 << 0;
inline constexpr uint32_t kActiveVectors = 1 << 1;

// The points of curvilinear zones are paged as a point array with no name.
struct ArrayInfo {
  std::string name;
  Centering centering = Centering::kPoints;
  ScalarType type = ScalarType::kFloat32;
  int components = 1;

  // Kept so that readers can give back the array they were given.
  int vtk_type = 0;    // Tells apart types of one size, such as long and vtkIdType.
  uint32_t roles = 0;  // Bit n: it is the active attribute n of vtkDataSetAttributes.
  std::vector<std::string> component_names;

  std::vector<uint32_t> absent_from;  // Zones, ascending.

  [[nodiscard]] int64_t TupleBytes() const { return components * SizeOf(type); }
  [[nodiscard]] bool IsCoordinates() const { return name.empty(); }
  [[nodiscard]] bool IsIn(uint32_t zone) const {
    return !std::ranges::binary_search(absent_from, zone);
  }
};

// One level of a zone's place in a tree of blocks.
struct BlockName {
  uint32_t index = 0;
  std::string name;

  bool operator==(const BlockName&) const = default;
};

struct Zone {
  Grid grid;
  std::vector<BlockName> path;  // Empty for a data set that is not composite.
};

// Some of a zone's blocklets.
struct Chunk {
  uint32_t zone = 0;
  Box blocklets;
};

struct Catalog {
  std::vector<Zone> zones;
  Index3 blocklet_cells = kDefaultBlockletCells;
  std::vector<ArrayInfo> arrays;  // A Key's `array` is an index into this list.
  std::vector<double> times;      // Ascending. Empty for one step that has no time.
  Conventions conventions;

  [[nodiscard]] const Grid& grid(uint32_t zone) const { return zones[zone].grid; }
  [[nodiscard]] Tiling tiling(uint32_t zone) const { return {grid(zone), blocklet_cells}; }
  [[nodiscard]] TreeShape tree(uint32_t zone) const { return TreeShape(tiling(zone).Blocklets()); }
  [[nodiscard]] uint32_t ZoneCount() const { return static_cast<uint32_t>(zones.size()); }
  [[nodiscard]] uint32_t StepCount() const {
    return std::max<uint32_t>(1, static_cast<uint32_t>(times.size()));
  }
  [[nodiscard]] bool IsOneStraightGrid() const {
    return zones.size() == 1 && grid(0).kind != GridKind::kCurvilinear;
  }

  // Array, Page and PageBytes also accept the numbers that NodeArray gives.
  [[nodiscard]] const ArrayInfo& Array(uint32_t array) const;
  [[nodiscard]] Box Page(uint32_t zone, uint32_t array, uint64_t blocklet) const;
  [[nodiscard]] int64_t PageBytes(uint32_t zone, uint32_t array, uint64_t blocklet) const {
    return Page(zone, array, blocklet).Count() * Array(array).TupleBytes();
  }
};

std::optional<uint32_t> FindArray(const std::vector<ArrayInfo>& arrays, std::string_view name,
                                  Centering centering);
inline std::optional<uint32_t> FindCoordinates(const std::vector<ArrayInfo>& arrays) {
  return FindArray(arrays, "", Centering::kPoints);
}

// Throws Error unless both lists have as many zones, each with the same size and, unless it is
// curvilinear, in the same place. `subject` starts the message, and `when` may be empty.
void CheckSameZones(const std::vector<Zone>& earlier, const std::vector<Zone>& now,
                    std::string_view subject, std::string_view when);

// Describes a forbidden change in an array between two time steps, as words to follow its name in a
// message. Null if there is no such change.
const char* DescribeChange(const ArrayInfo& earlier, const ArrayInfo& now);

// Such as `point array "U"`, and a list of those.
std::string Describe(const ArrayInfo& array);
std::string Describe(const std::vector<ArrayInfo>& arrays);
// Such as `zone 2 ("wing")`; "the grid" if it is the only one.
std::string Describe(const std::vector<Zone>& zones, uint32_t zone);

}  // namespace sluice
