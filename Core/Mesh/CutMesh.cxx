#include "Core/Mesh/CutMesh.h"

#include <mutex>

#include "Core/Base/Hash.h"
#include "Core/Base/Memory.h"
#include "Core/Mesh/Clusters.h"
#include "Core/Mesh/FaceLinks.h"

namespace sluice {
namespace {

uint64_t ChecksumOfBlocks(const MeshParts& parts) {
  return Checksum(EncodeMeshIndex({parts.blocks}), parts.identity);
}

uint64_t ChecksumOfInput(const MeshParts& parts) {
  uint64_t sum = Mix(ChecksumOfBlocks(parts)) + parts.cells_checksum;
  for (size_t part = 0; part < parts.values.size(); ++part) {
    const auto& [block, first_cell, first_point] = parts.places[part];
    sum =
        Mix(Mix(Mix(Mix(sum + block) + first_cell) + first_point) + parts.values[part].point_count);
  }
  return sum;
}

void AddPolygon(uint32_t source, std::span<const uint32_t> points, CellList& to) {
  const CellType type = points.size() == 3   ? kTriangleCell
                        : points.size() == 4 ? kQuadCell
                                             : kPolygonCell;
  to.Add(source, type, kShownCell, points);
  if (type == kPolygonCell) to.AddEdges();
}

// For each part, the open faces of its volumes, and its cells that are no volumes.
std::vector<CellList> OuterSurfaces(const CutZone& volumes, std::span<const CellList> parts) {
  std::vector<CellList> surfaces(parts.size());
  std::vector<uint32_t> points;
  for (const CutPage& page : volumes.pages) {
    ForEachOuterFace(page, [&](int number, const MeshCell& cell, int face, int /*link*/) {
      if (!IsOpen(page, cell, face)) return;
      points.clear();
      for (int corner = cell.faces.starts[face]; corner < cell.faces.starts[face + 1]; ++corner)
        points.push_back(page.point_sources[cell.PointAt(corner)]);
      AddPolygon(page.cell_sources[number], points, surfaces[page.part]);
    });
  }
  for (size_t part = 0; part < surfaces.size(); ++part) {
    const CellList& all = parts[part];
    for (size_t at = 0; at < all.cells.size(); ++at) {
      const CellList::Cell& cell = all.cells[at];
      if ((cell.roles & kOuterCell) == 0) continue;
      surfaces[part].Add(cell.source, cell.type, kShownCell, all.WordsOf(at));
      surfaces[part].cells.back().points = cell.points;
    }
  }
  return surfaces;
}

}  // namespace

CutMesh::CutMesh(Job& job, const MeshParts& parts, const CutOptions& options)
    : options_(options),
      blocks_(parts.blocks),
      places_(parts.places),
      input_checksum_(ChecksumOfInput(parts)) {
  const MeshCells cells = parts.list_cells(parts);
  dimension_ = cells.dimension;
  LinkFaces(job, Cut(job, cells.parts, parts.values, zones_[kMeshZone]), zones_[kMeshZone]);
  std::vector<CellList> surfaces;
  job.Together([&] {
    if (options.has_surface && dimension_ == 3)
      surfaces = OuterSurfaces(zones_[kMeshZone], cells.parts);
  });
  Cut(job, surfaces, parts.values, zones_[kSurfaceZone]);
  for (CutZone& zone : zones_) Seal(job, ChecksumOfBlocks(parts), zone);
}

bool CutMesh::Fits(Job& job, const MeshParts& parts, const CutOptions& options) const {
  const bool differs = options != options_ || ChecksumOfInput(parts) != input_checksum_;
  return !AnyRank(job.ranks(), differs) && SeamsHold(job.ranks(), zones_[kMeshZone], parts.values);
}

std::vector<OuterFace> CutMesh::Cut(Job& job, std::span<const CellList> cells,
                                    std::span<const PartValues> values, CutZone& zone) const {
  std::vector<Clusters> clusters;
  std::vector<std::pair<uint32_t, size_t>> plan;
  job.Together([&] {
    for (uint32_t part = 0; part < cells.size(); ++part) {
      clusters.push_back(ClusterCells(job, cells[part], values[part].points, options_.page_cells));
      for (size_t at = 0; at < clusters.back().size(); ++at) plan.emplace_back(part, at);
    }
  });
  size_t total = 0;
  for (const size_t count : AllGatherValue(job.ranks(), plan.size()))
    zone.first_of_rank.push_back(static_cast<uint32_t>(std::exchange(total, total + count)));
  if (total > kMaxMeshPages) {
    throw Error("The mesh needs ", total, " pages; the limit is ", kMaxMeshPages,
                ". Choose a larger BlockletSize.");
  }
  zone.first_of_rank.push_back(static_cast<uint32_t>(total));
  zone.first = zone.first_of_rank[job.ranks().rank()];

  std::vector<OuterFace> outer;
  std::mutex mutex;
  const auto make = [&, rank = job.ranks().rank()](int64_t at) {
    const auto [part, cluster] = plan[at];
    std::vector<OuterFace> own;
    zone.pages[at] = MakePage(cells[part], clusters[part][cluster], values[part].points,
                              {part, zone.first + static_cast<uint32_t>(at), rank}, own);
    const std::lock_guard lock(mutex);
    outer.insert(outer.end(), own.begin(), own.end());
  };
  job.Together([&] {
    // A page of hexahedra has a little less than one outer face for each cell.
    size_t faces = 0;
    for (const CellList& list : cells) faces += list.cells.size();
    ReserveHuge(outer, faces);
    zone.pages.resize(plan.size());
    job.team().ForEach(std::ssize(plan), make, [&] { job.Poll(); });
  });
  return outer;
}

void CutMesh::Seal(Job& job, uint64_t identity, CutZone& zone) const {
  uint64_t sum = 0;
  job.Together([&] {
    for (uint32_t number = zone.first; const CutPage& page : zone.pages)
      sum += Checksum(page.cells, Checksum(IdsOf(page), Mix(number++) + places_[page.part].block));
  });
  zone.checksum = Mix(AddChecksums(job.ranks(), sum) + identity);
}

Bytes CutMesh::IdsOf(const CutPage& page) const {
  Bytes ids((page.cell_sources.size() + page.point_sources.size()) * sizeof(int64_t));
  auto* out = reinterpret_cast<int64_t*>(ids.data());
  for (const uint32_t cell : page.cell_sources) *out++ = places_[page.part].first_cell + cell;
  for (const uint32_t point : page.point_sources) *out++ = places_[page.part].first_point + point;
  return ids;
}

}  // namespace sluice
