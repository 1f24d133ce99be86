#include "Testing/Support/SampleMesh.h"

#include "Core/Sources/InMemory/MeshSource.h"

namespace sluice {
namespace {

// Cell n lies between the squares of points 4n to 4n + 3 and 4n + 4 to 4n + 7.
CellList RowOfCells(uint32_t count) {
  CellList list;
  const auto add = [&](uint32_t box, CellType type, std::vector<uint32_t> points) {
    for (uint32_t& point : points) point += 4 * box;
    list.Add(static_cast<uint32_t>(list.cells.size()), type, kShownCell | kTracedCell, points);
  };
  for (uint32_t box = 0; box < count; ++box) {
    if (box % 4 == 2) {
      add(box, kWedgeCell, {0, 1, 2, 4, 5, 6});
      add(box, kPyramidCell, {0, 2, 6, 4, 3});
      add(box, kTetraCell, {4, 6, 7, 3});
      continue;
    }
    add(box, box % 2 == 0 ? kHexahedronCell : kPolyhedronCell, {0, 1, 2, 3, 4, 5, 6, 7});
    if (box % 2 == 0) continue;
    const FaceTable& faces = CellKinds()[kHexahedronCell].faces;
    list.words.push_back(faces.count);
    list.words.insert(list.words.end(), faces.starts, faces.starts + faces.count + 1);
    list.words.insert(list.words.end(), faces.points, faces.points + faces.starts[faces.count]);
  }
  return list;
}

}  // namespace

void WriteSampleMesh(Job& job, FileSystem& files, const std::string& path,
                     const std::vector<double>& times, Compression compression, WriteMode mode,
                     std::optional<int> version) {
  FieldWriter writer(job, files, path, {.intent = {mode}, .compression = compression});
  const Catalog catalog{.zones = MeshZones({2, 2, 2}),
                        .arrays = {{"Velocity", Centering::kPoints, ScalarType::kFloat64, 3},
                                   {"Flux", Centering::kCells, ScalarType::kFloat64, 3},
                                   {"", Centering::kPoints, ScalarType::kFloat64, 3}}};
  MeshHolder holder;
  for (const double time : times) {
    const uint32_t count = time < 2 ? 5 : 4;
    std::vector<Vec3> points;
    for (uint32_t at = 0; at < 4 * (count + 1); ++at) {
      const uint32_t square = at / 4;
      const double x = std::pow(static_cast<double>(square) / count, 1 + time / 10);
      points.push_back({x, at % 4 == 1 || at % 4 == 2 ? 1.0 : 0.0, at % 4 >= 2 ? 1.0 : 0.0});
    }
    const std::vector<Vec3> vectors(points.size(), {0.45, 0.1, version ? *version : -0.05});
    const auto* values = reinterpret_cast<const std::byte*>(vectors.data());
    const auto* coordinates = reinterpret_cast<const std::byte*>(points.data());
    MeshParts parts{{MeshBlock()}, count, {PartPlace()}};
    parts.cells_checksum = count;
    parts.values.push_back({.points = {coordinates},
                            .point_count = std::ssize(points),
                            .points_checksum = std::bit_cast<uint64_t>(time),
                            .arrays = {values, values, coordinates}});
    parts.list_cells = [&](const MeshParts&) { return MeshCells{{RowOfCells(count)}, 3}; };
    const auto held = holder.Hold(job, std::move(parts), catalog, {{2, true}, {}, {1}});
    MeshSource source(job.ranks(), catalog);
    source.Hold(0, held);
    MeshInput input{&source, 0, {0, 1, 2}};
    for (const uint32_t zone : {kMeshZone, kSurfaceZone})
      input.pages[zone].second = std::ssize(held->cut->zone(zone).pages);
    writer.BeginStep({catalog.zones, time, catalog.arrays});
    writer.WriteMesh(input);
    writer.EndStep();
  }
  writer.Commit();
}

}  // namespace sluice
