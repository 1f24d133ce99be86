#include "Core/Sources/Blocklets/BlockletStore.h"

#include "Core/Mesh/CellPage.h"

namespace sluice {

void BlockletStore::Read(std::span<const Key> keys, const Deliver& deliver) {
  catalog().IsMesh() ? ReadMesh(keys, deliver) : ReadFromTables(keys, deliver);
}

// Version 1 of the format does not say which arrays are lossy, so there any of them may be.
bool BlockletStore::MayDisagree(uint32_t step, uint32_t array) const {
  const ArrayInfo& info = catalog().arrays[array];
  const auto contents = SchemaAt(step);
  const size_t place = contents->PlaceOf(array);
  return info.centering == Centering::kPoints && IsFloating(info.type) && !info.IsCoordinates() &&
         (place >= contents->tolerances.size() || contents->tolerances[place] > 0);
}

void BlockletStore::ReadMesh(std::span<const Key> keys, const Deliver& deliver) {
  std::vector<Key> stored;
  std::vector<size_t> positions;
  for (size_t at = 0; at < keys.size(); ++at) {
    if (mesh_layout_.IsAbsent(keys[at])) {
      deliver(at, PageOfNothing(mesh_layout_.ShapeOf(keys[at])));
    } else {
      stored.push_back(keys[at]);
      positions.push_back(at);
    }
  }
  size_t found = 0;
  Bytes scratch;
  Bytes aligned;
  store().GetMany(stored, [&](size_t at, ByteView value) {
    const Key& key = stored[at];
    const ByteView page = DecodeValue(value, mesh_layout_.ShapeOf(key), scratch);
    if (key.array == kCellsArray) {
      const auto index = MeshAt(key.step, key.zone);
      const MeshPage& size = index->pages[key.page];
      aligned.assign(page.begin(), page.end());
      try {
        CheckCellPage(aligned, {size.cells, size.points, index->dimension});
      } catch (const Error& failure) {
        throw CorruptData(name(), failure.what());
      }
    }
    deliver(positions[at], page);
    ++found;
  });
  if (found != stored.size()) throw CorruptData(name(), "a page is missing from its tables");
}

std::shared_ptr<const MeshIndex> BlockletStore::MeshAt(uint32_t step, uint32_t zone) const {
  if (!catalog().IsMesh()) return nullptr;
  const ZoneOutline outline = FactsAt(step)->outlines[zone];
  return indexes_.Get<MeshIndex>({outline.points_step, outline.cells_step, zone},
                                 [&] { return ReadIndex(outline, zone); });
}

// The kernel reads a step's points and values by the numbers in its cells, which may be an earlier
// step's. So both steps must agree on the size of every page.
std::shared_ptr<const MeshIndex> BlockletStore::ReadIndex(const ZoneOutline& outline,
                                                          uint32_t zone) const {
  const auto refuse = [&] {
    return CorruptData(name(),
                       Text("step ", outline.points_step, " does not fit the mesh that it shares"));
  };
  for (const uint32_t filed : {outline.points_step, outline.cells_step}) {
    const ZoneOutline theirs = FactsAt(filed)->outlines[zone];
    if (theirs.points_step != filed || theirs.cells_step != outline.cells_step) throw refuse();
  }
  const Bytes value = RequireValue({outline.points_step, zone, kIndexArray, 0});
  std::shared_ptr<const MeshIndex> index;
  try {
    index = std::make_shared<MeshIndex>(DecodeMeshIndex(value));
  } catch (const Error& failure) {
    throw CorruptData(name(), failure.what());
  }
  if (outline.cells_step != outline.points_step &&
      !index->HasPagesOf(*MeshAt(outline.cells_step, zone)))
    throw refuse();
  return index;
}

int64_t BlockletStore::PreviewBytes(uint32_t array) const {
  if (catalog().IsMesh()) return 0;
  int64_t points = 0;
  for (uint32_t zone = 0; zone < catalog().ZoneCount(); ++zone) {
    const Index3& size = schema().preview_points[zone];
    if (size != catalog().grid(zone).points) points += Box{{}, size}.Count();
  }
  return points * catalog().arrays[array].TupleBytes();
}

}  // namespace sluice
