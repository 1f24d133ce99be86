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

// The points of curvilinear zones and of meshes are paged as a point array with no name.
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

// A mesh has these arrays beside those of its catalog. The first two have a page for each of its
// pages, and are filed once for as long as its cells stay the same.
inline constexpr uint32_t kCellsArray = 0xfffffe00;  // A CellPage.
inline constexpr uint32_t kIdsArray = 0xfffffe01;    // See CutMesh::IdsOf.
inline constexpr uint32_t kIndexArray = 0xfffffe02;  // One MeshIndex, filed with the points.
// Added to the number of a cell array that may be a velocity, it gives the means at the points.
inline constexpr uint32_t kContinuous = 0x40000000;

constexpr bool IsArrayOfCells(uint32_t array) { return array == kCellsArray || array == kIdsArray; }
constexpr bool IsContinuous(uint32_t array) { return array >> 30 == 1; }
constexpr uint32_t SourceOf(uint32_t array) {
  return IsContinuous(array) ? array - kContinuous : array;
}

inline bool MayBeVelocity(const ArrayInfo& array) {
  return (array.components == 2 || array.components == 3) && !array.IsCoordinates();
}
inline bool HasContinuousForm(const ArrayInfo& array) {
  return array.centering == Centering::kCells && MayBeVelocity(array);
}
inline ArrayInfo ContinuousForm(const ArrayInfo& array) {
  return {array.name, Centering::kPoints,
          array.type == ScalarType::kFloat32 ? array.type : ScalarType::kFloat64, array.components};
}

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
    return zones.size() == 1 && !grid(0).HasPagedPoints();
  }
  [[nodiscard]] bool IsMesh() const {
    return !zones.empty() && grid(0).kind == GridKind::kUnstructured;
  }
  // A flat mesh with a vertical coordinate is layered: that array has the heights of its levels as
  // components, from the top down, and other arrays may have a tuple for each. Else this is 1.
  [[nodiscard]] int MeshLevels() const;
  // The array as it is at one level of a layered mesh: its components are divided among the levels.
  [[nodiscard]] ArrayInfo AtOneLevel(ArrayInfo array) const;

  // These also accept the numbers that NodeArray gives. The last two are not for a mesh.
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

// Whether a series can go from the one list to the other without becoming a mesh.
bool AreSameZones(const std::vector<Zone>& earlier, const std::vector<Zone>& now);

// Thrown on all ranks when structured input turns out to change its zones. Whoever catches it
// starts again, and takes the input as a mesh.
class ZonesChange : public Error {
 public:
  ZonesChange() : Error("Input changes its zones, or their sizes or places.") {}
};

// Throws Error unless both lists are meshes, or have as many zones, each with the same size and,
// unless it is curvilinear, in the same place. `subject` starts the message, and `when` may be
// empty.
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
