#include "Core/Sources/InPlace/Ugrid/MeshPages.h"

#include <numeric>

#include "Core/Base/Hash.h"

namespace sluice {
namespace {

// Where the longitudes that are shown start: after the widest gap in them, if there is a real one.
double WestOfMesh(const SurfaceMesh& mesh) {
  constexpr double kLeastGap = 30;
  std::vector<double> longitudes;
  for (uint32_t node = 0; node < mesh.nodes.size(); ++node) {
    if (!mesh.faces_around[node].empty()) longitudes.push_back(mesh.nodes[node][0]);
  }
  std::ranges::sort(longitudes);
  double west = longitudes[0];
  double widest = std::max(kLeastGap, west + 360 - longitudes.back());
  for (size_t at = 1; at < longitudes.size(); ++at) {
    if (longitudes[at] - longitudes[at - 1] <= widest) continue;
    widest = longitudes[at] - longitudes[at - 1];
    west = longitudes[at];
  }
  return west;
}

}  // namespace

MeshPages::MeshPages(const SurfaceMesh& mesh, bool is_layered) : nodes_(mesh.nodes.size()) {
  std::iota(nodes_.begin(), nodes_.end(), 0);
  for (const auto& [x, y] : mesh.nodes) points_.push_back({x, y, 0});
  const double west = mesh.is_globe ? WestOfMesh(mesh) : 0;
  for (uint32_t face = 0; face < mesh.faces.size(); ++face) {
    if (mesh.is_globe) {
      AddFaceOnGlobe(mesh, face, west);
      continue;
    }
    std::vector<NodeImage> corners;
    for (const uint32_t node : mesh.faces[face]) corners.push_back({node});
    AddCell(mesh, face, std::move(corners), west);
  }
  const ByteView coordinates = std::as_bytes(std::span(points_));
  MeshParts parts{{MeshBlock()}, 0, {PartPlace()}};
  parts.values.push_back({.points = {coordinates.data()},
                          .point_count = std::ssize(points_),
                          .cell_count = std::ssize(faces_),
                          .points_checksum = Checksum(coordinates),
                          .arrays = {coordinates.data()}});
  parts.list_cells = [&](const MeshParts&) {
    MeshCells cells{{}, 2};
    cells.parts.push_back(std::move(cells_));
    return cells;
  };
  Catalog catalog;
  catalog.zones = MeshZones({1, 1, 1});
  catalog.arrays.push_back({"", Centering::kPoints, ScalarType::kFloat64, 3});
  held_ = MeshHolder().Hold(job_, std::move(parts), catalog, {{is_layered ? 128 : 1024, true}});
  source_ = std::make_unique<MeshSource>(job_.ranks(), catalog);
  source_->Hold(0, held_);
  copies_.clear();
}

void MeshPages::AddFaceOnGlobe(const SurfaceMesh& mesh, uint32_t face, double west) {
  const auto is_at_pole = [&](uint32_t node) { return std::abs(mesh.nodes[node][1]) > 90 - 1e-6; };
  std::vector<uint32_t> nodes(mesh.faces[face].begin(), mesh.faces[face].end());
  const int pole = mesh.nodes[nodes[0]][1] > 0 ? 1 : -1;
  const auto polar = std::ranges::find_if(nodes, is_at_pole);
  const bool touches_pole = std::ranges::count_if(nodes, is_at_pole) == 1;
  if (touches_pole) {
    std::rotate(nodes.begin(), polar, nodes.end());
    nodes.erase(nodes.begin());
  }
  std::vector<NodeImage> ring{{nodes[0]}};
  for (size_t at = 1; at <= nodes.size(); ++at) {
    const uint32_t node = nodes[at % nodes.size()];
    const double jump = mesh.nodes[node][0] - mesh.nodes[ring.back().node][0];
    ring.push_back({node, ring.back().turns - static_cast<int>(std::round(jump / 360))});
  }
  const bool encloses_pole = !touches_pole && ring.back().turns != 0;
  if (!encloses_pole) ring.pop_back();
  if (!encloses_pole && !touches_pole) return AddCell(mesh, face, std::move(ring), west);
  for (size_t at = 1; at < ring.size(); ++at) {
    const NodeImage& a = ring[at - 1];
    const NodeImage& b = ring[at];
    AddCell(mesh, face, {a, b, {b.node, b.turns, pole}, {a.node, a.turns, pole}}, west);
  }
}

// Cells go counterclockwise.
void MeshPages::AddCell(const SurfaceMesh& mesh, uint32_t face, std::vector<NodeImage> corners,
                        double west) {
  double middle = 0;
  for (const NodeImage& corner : corners)
    middle +=
        (mesh.nodes[corner.node][0] + 360.0 * corner.turns) / static_cast<double>(corners.size());
  const int shift = mesh.is_globe ? static_cast<int>(std::floor((middle - west) / 360 + 1e-9)) : 0;
  std::vector<uint32_t> points;
  for (NodeImage& corner : corners) {
    corner.turns -= shift;
    points.push_back(corner.node);
    if (corner.turns == 0 && corner.pole == 0) continue;
    const auto [copy, is_new] =
        copies_.try_emplace({corner.node, corner.turns, corner.pole}, points_.size());
    points.back() = copy->second;
    if (!is_new) continue;
    const Vec2& node = mesh.nodes[corner.node];
    points_.push_back(
        {node[0] + 360.0 * corner.turns, corner.pole != 0 ? 90.0 * corner.pole : node[1], 0});
    nodes_.push_back(corner.node);
  }
  double area = 0;
  for (size_t at = 2; at < points.size(); ++at)
    area += Cross(points_[points[at - 1]] - points_[points[0]],
                  points_[points[at]] - points_[points[0]])[2];
  if (area < 0) std::ranges::reverse(points);
  const CellType type = points.size() == 3   ? kTriangleCell
                        : points.size() == 4 ? kQuadCell
                                             : kPolygonCell;
  cells_.Add(static_cast<uint32_t>(faces_.size()), type, kShownCell | kTracedCell, points);
  if (type == kPolygonCell) cells_.AddEdges();
  faces_.push_back(face);
}

std::vector<uint32_t> MeshPages::NumbersOf(uint64_t page, Centering centering) const {
  const CutPage& cut = held_->cut->zone(kMeshZone).pages.at(page);
  const bool is_on_faces = centering == Centering::kCells;
  std::vector<uint32_t> numbers = is_on_faces ? cut.cell_sources : cut.point_sources;
  for (uint32_t& number : numbers) number = (is_on_faces ? faces_ : nodes_)[number];
  return numbers;
}

}  // namespace sluice
