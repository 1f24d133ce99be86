#include "Core/Mesh/MeshIndex.h"

#include "Core/Mesh/CellPage.h"

namespace sluice {
namespace {

void RequireOfIndex(bool holds) {
  if (!holds) throw Error("it has an impossible index of pages");
}

MeshBlock ReadBlock(ByteReader& reader) {
  MeshBlock block{.kind = reader.Value<BlockKind>()};
  const auto depth = reader.Value<uint8_t>();
  RequireOfIndex(block.kind <= BlockKind::kStructured && depth <= kMaxBlockDepth);
  for (int level = 0; level < depth; ++level)
    block.path.push_back({reader.Value<uint32_t>(), reader.String()});
  return block;
}

}  // namespace

int64_t MeshIndex::CellCount() const {
  int64_t count = 0;
  for (const MeshPage& page : pages) count += page.shown_cells;
  return count;
}

bool MeshIndex::HasPagesOf(const MeshIndex& other) const {
  const auto sizes = [](const MeshPage& page) {
    return std::array{page.cells, page.points, page.cell_bytes, page.traced_cells};
  };
  return dimension == other.dimension && std::ranges::equal(pages, other.pages, {}, sizes, sizes);
}

Bytes EncodeMeshIndex(const MeshIndex& index) {
  Bytes out;
  AppendValue(out, static_cast<int8_t>(index.dimension));
  AppendValue(out, static_cast<int8_t>(index.thin_axis));
  AppendSequence(out, index.pages);
  for (const MeshBlock& block : index.blocks) {
    AppendValue(out, block.kind);
    AppendValue(out, static_cast<uint8_t>(block.path.size()));
    for (const BlockName& level : block.path) {
      AppendValue(out, level.index);
      AppendSequence(out, level.name);
    }
  }
  return out;
}

MeshIndex DecodeMeshIndex(ByteView encoded) {
  // No cell has more words than a page has points, and a face's link takes four more.
  constexpr uint32_t kMaxCellBytes = 32 * kMaxPagePoints;
  ByteReader reader(encoded);
  MeshIndex index;
  index.dimension = reader.Value<uint8_t>();
  const int thin_axis = reader.Value<uint8_t>();
  index.thin_axis = thin_axis < 3 ? thin_axis : -1;
  index.pages = reader.Vector<MeshPage>();
  while (!reader.rest().empty()) index.blocks.push_back(ReadBlock(reader));
  RequireOfIndex(index.dimension <= 3 && index.dimension != 1 && !index.blocks.empty() &&
                 index.blocks.size() <= kMaxZones && index.pages.size() <= kMaxMeshPages);
  for (const MeshPage& page : index.pages) {
    RequireOfIndex(page.block < index.blocks.size() && page.cells >= 1 &&
                   page.cells <= kMaxPageCells && (page.points >= 1 || page.traced_cells == 0) &&
                   page.points <= kMaxPagePoints && page.cell_bytes >= sizeof(CellPageHead) &&
                   page.cell_bytes <= kMaxCellBytes);
  }
  return index;
}

std::string DescribeCell(std::span<const MeshBlock> blocks, uint32_t block, int64_t cell) {
  if (blocks.size() == 1) return Text("cell ", cell);
  const std::vector<BlockName>& path = blocks[block].path;
  const bool is_named = !path.empty() && !path.back().name.empty();
  return Text("cell ", cell, " of block ", is_named ? Quoted(path.back().name) : ToText(block));
}

bool IsAtAnEnd(double coordinate, const Bounds& bounds, int axis) {
  return std::min(coordinate - bounds.low[axis], bounds.high[axis] - coordinate) <=
         1e-4 * bounds.Size()[axis];
}

Index3 ImageSizeLike(const Bounds& bounds, int64_t cells, int thin_axis) {
  constexpr double kLeastPoints = 1 << 14;
  std::array<bool, 3> is_flat = FlatAxesOf(bounds);
  if (thin_axis >= 0) is_flat[thin_axis] = true;
  const Vec3 sides = (1 / Largest(bounds.Size())) * bounds.Size();
  double volume = 1;
  for (int axis = 0; axis < 3; ++axis) volume *= is_flat[axis] ? 1 : sides[axis];
  const auto dimension = static_cast<double>(std::ranges::count(is_flat, false));
  const double spacing =
      std::pow(volume / std::max(static_cast<double>(cells), kLeastPoints), 1 / dimension);
  Index3 size{1, 1, 1};
  for (int axis = 0; axis < 3 && spacing > 0; ++axis) {
    if (!is_flat[axis])
      size[axis] = std::llround(std::clamp(sides[axis] / spacing, 2.0, 4095.0)) + 1;
  }
  return size;
}

std::vector<Zone> MeshZones(const Index3& size) {
  return {{{.kind = GridKind::kUnstructured, .points = size}}, {{.kind = GridKind::kUnstructured}}};
}

}  // namespace sluice
