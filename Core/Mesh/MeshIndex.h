// What is known of an unstructured mesh without reading its pages.
#pragma once

#include "Core/Grid/Catalog.h"

namespace sluice {

// A catalog has a mesh as two zones, whatever its blocks: the cells, and what views show of them.
// The second has no pages unless the first has volumes.
inline constexpr uint32_t kMeshZone = 0;
inline constexpr uint32_t kSurfaceZone = 1;

// All of a page's cells are of one block. Files store this as it is.
struct MeshPage {
  FloatBounds bounds{};
  uint32_t block = 0;
  uint32_t cells = 0;
  uint32_t points = 0;
  uint32_t cell_bytes = 0;  // Of its CellPage.
  uint32_t traced_cells = 0;
  uint32_t masked_cells = 0;
  uint32_t shown_cells = 0;
};

// The kind of data set that a block came from. Files store these numbers.
enum class BlockKind : uint8_t { kUnstructured, kPolygonal, kStructured };

struct MeshBlock {
  std::vector<BlockName> path;  // Empty for a data set that is not composite.
  BlockKind kind = BlockKind::kUnstructured;
};

struct MeshIndex {
  std::vector<MeshBlock> blocks;
  std::vector<MeshPage> pages;
  int dimension = 0;   // Of the traced cells; 0 if there are none.
  int thin_axis = -1;  // Across a mesh of volumes that is one cell thick, if it is one.

  [[nodiscard]] static int64_t Charge() { return 1; }
  // The input's, without the pieces that some are traced by.
  [[nodiscard]] int64_t CellCount() const;
  // Whether they differ at most in where the pages are.
  [[nodiscard]] bool HasPagesOf(const MeshIndex& other) const;
};

Bytes EncodeMeshIndex(const MeshIndex& index);
// Throws Error for anything that could not have been written.
MeshIndex DecodeMeshIndex(ByteView encoded);

// Such as `cell 12 of block "wing"`.
std::string DescribeCell(std::span<const MeshBlock> blocks, uint32_t block, int64_t cell);

// The size of an image over `bounds` that is about as fine as a mesh of that many cells. It has one
// point along `thin_axis`, and along any axis on which the bounds are flat.
Index3 ImageSizeLike(const Bounds& bounds, int64_t cells, int thin_axis);

// Whether a coordinate is, but for rounding, one of the two ends of the bounds.
bool IsAtAnEnd(double coordinate, const Bounds& bounds, int axis);

// The catalog's zones for a mesh. `size` is from ImageSizeLike.
std::vector<Zone> MeshZones(const Index3& size);

}  // namespace sluice
