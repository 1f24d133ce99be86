#include "Core/Sources/InPlace/Ugrid/SurfaceMesh.h"

#include <numeric>

#include "Core/Base/Memory.h"
#include "Core/Base/Words.h"
#include "Core/Grid/Globe.h"
#include "Core/Sources/InPlace/Models/ModelTable.h"

namespace sluice {
namespace {

constexpr std::string_view kUsualFaceNodes = "nv SCHISM_hgrid_face_nodes";
constexpr std::string_view kUsualNodes = "lon,lat x,y SCHISM_hgrid_node_x,SCHISM_hgrid_node_y";

bool AreNodeAngles(const CoordinatePair& pair, std::span<const double> y) {
  return (IsLongitude(pair[0]) || IsInDegrees(pair[0])) &&
         std::ranges::none_of(y, [](double latitude) { return std::abs(latitude) > 90.001; });
}

// FVCOM has both kinds, and fills the one that it did not run in with zeros or with a projection.
void ChooseNodes(const std::string& list, const SharedVariables& shared, MeshTopology& topology) {
  const CfFile& file = *topology.face_nodes.file;
  std::array<CoordinatePair, 2> found;
  for (const std::string& names : SplitWords(list)) {
    const std::vector<Coordinate> pair = FindListed(names, shared, &file);
    if (pair.size() != 2 || pair[0].variable->shape.size() != 1 ||
        pair[0].variable->shape != pair[1].variable->shape || pair[0].variable->shape[0] < 3 ||
        (found[0][0] && found[0][0].variable->shape != pair[0].variable->shape))
      continue;
    const std::vector<double> y = ReadMeshVariable(pair[1]);
    CoordinatePair& kind = found[AreNodeAngles({pair[0], pair[1]}, y) ? 0 : 1];
    if (!kind[0] && std::ranges::count(y, y[0]) < std::ssize(y)) kind = {pair[0], pair[1]};
  }
  const bool runs_on_plane = Lowered(file.Global("CoordinateSystem").text).starts_with("cartesian");
  topology.nodes = found[1][0] && (runs_on_plane || !found[0][0]) ? found[1] : found[0];
  if (topology.nodes == found[1]) topology.lon_lat = found[0];
}

void ReadFaces(const MeshTopology& topology, SurfaceMesh& mesh) {
  const Coordinate& given = topology.face_nodes;
  const std::vector<double> numbers = ReadMeshVariable(given, topology.face_axis);
  const int64_t width = given.variable->shape[1 - topology.face_axis];
  const auto count = static_cast<double>(mesh.nodes.size());
  const Attribute& start = (*given.variable)["start_index"];
  const double first =
      !start.numbers.empty()
          ? start.numbers[0]
          : ParseNumber(start.text)
                .value_or(topology.is_of_known_model || std::ranges::count(numbers, count) > 0 ? 1
                                                                                               : 0);
  for (size_t face = 0; face * width < numbers.size(); ++face) {
    for (const double number : std::span(numbers).subspan(face * width, width)) {
      if (!(number >= first)) continue;
      if (number - first >= count) {
        throw Error(given.NameAndFile(), " gives face ", face, " the node ", number,
                    ", but there are ", count, " nodes, from ", first, " on.");
      }
      // Some models repeat a triangle's node to fill a row of four.
      const auto node = static_cast<uint32_t>(number - first);
      std::vector<uint32_t>& all = mesh.faces.numbers;
      if (std::find(all.begin() + mesh.faces.starts.back(), all.end(), node) == all.end())
        all.push_back(node);
      if (std::isfinite(mesh.nodes[node][0] + mesh.nodes[node][1])) continue;
      throw Error("Node ", number, " of face ", face, " in ", given.NameAndFile(),
                  " has no coordinates.");
    }
    mesh.faces.starts.push_back(static_cast<uint32_t>(mesh.faces.numbers.size()));
    if (mesh.faces[face].size() < 3)
      throw Error(given.NameAndFile(), " gives face ", face, " fewer than three nodes.");
  }
}

NumberLists FacesAroundNodes(const SurfaceMesh& mesh) {
  NumberLists around{std::vector<uint32_t>(mesh.nodes.size() + 1), mesh.faces.numbers};
  for (const uint32_t node : mesh.faces.numbers) ++around.starts[node + 1];
  std::partial_sum(around.starts.begin(), around.starts.end(), around.starts.begin());
  std::vector<uint32_t> next = around.starts;
  for (uint32_t face = 0; face < mesh.faces.size(); ++face) {
    for (const uint32_t node : mesh.faces[face]) around.numbers[next[node]++] = face;
  }
  return around;
}

}  // namespace

Vec3 SurfaceMesh::PlaceOf(uint32_t node) const {
  const auto [x, y] = nodes[node];
  if (!is_globe) return {x, y, 0};
  const double radius = std::cos(y * kRadiansPerDegree);
  return {radius * std::cos(x * kRadiansPerDegree), radius * std::sin(x * kRadiansPerDegree),
          std::sin(y * kRadiansPerDegree)};
}

Vec3 SurfaceMesh::CentreOf(uint32_t face) const {
  Vec3 sum{};
  for (const uint32_t node : faces[face]) sum = sum + PlaceOf(node);
  return (1 / (is_globe ? Norm(sum) : static_cast<double>(faces[face].size()))) * sum;
}

std::vector<double> ReadMeshVariable(const Coordinate& variable, size_t slow) {
  // The mesh takes about this much for each of its numbers, once it is cut into pages.
  constexpr double kBytesPerNumber = 64;
  const std::vector<int64_t>& shape = variable.variable->shape;
  if (shape[slow] > kMaxSurfaceFaces ||
      variable.variable->Count() * kBytesPerNumber > static_cast<double>(MemoryLimitBytes())) {
    throw Error(variable.NameAndFile(), " has ", variable.variable->Count(),
                " values. The mesh must fit in ", "memory, and have at most ", kMaxSurfaceFaces,
                " faces.");
  }
  AxisMap map{{static_cast<int>(slow), shape.size() > 1 ? 1 - static_cast<int>(slow) : -1, -1}};
  const int64_t width = shape.size() > 1 ? shape[1 - slow] : 1;
  const BoxTarget all{{{}, {shape[slow], width, 1}}};
  const std::vector<double> rows =
      ReadAsDoubles(variable.file->View(*variable.variable, map), 0, 0, {&all, 1});
  std::vector<double> values(rows.size());
  for (int64_t at = 0; at < std::ssize(rows); ++at)
    values[at % shape[slow] * width + at / shape[slow]] = rows[at];
  return values;
}

std::optional<MeshTopology> FindMeshTopology(const SharedVariables& shared) {
  MeshTopology topology;
  std::string face_dimension;
  std::string nodes;
  const auto is_table = [](const Coordinate& one) {
    return one && one.variable->is_numeric && one.variable->shape.size() == 2;
  };
  for (const auto& [name, entry] : shared.by_name) {
    const Coordinate faces =
        shared.Find(std::string(Trimmed(entry.Attribute("face_node_connectivity"))), entry.file);
    if (topology.face_nodes || !is_table(faces)) continue;
    topology.face_nodes = faces;
    face_dimension = Trimmed(entry.Attribute("face_dimension"));
    const std::vector<std::string> names = SplitWords(entry.Attribute("node_coordinates"));
    for (size_t at = 0; at + 1 < names.size(); at += 2)
      nodes += Text(names[at], ",", names[at + 1], " ");
  }
  for (const std::string& name : SplitWords(kUsualFaceNodes)) {
    if (!topology.face_nodes && is_table(shared.Find(name)))
      topology.face_nodes = shared.Find(name);
  }
  if (!topology.face_nodes) return std::nullopt;
  topology.is_of_known_model = IsAmong(topology.face_nodes.name(), kUsualFaceNodes);
  const Variable& table = *topology.face_nodes.variable;
  topology.face_axis = face_dimension == table.dimensions[1] ||
                               (face_dimension != table.dimensions[0] && table.shape[0] >= 3 &&
                                table.shape[0] <= 4 && table.shape[1] > 4)
                           ? 1
                           : 0;
  if (table.shape[1 - topology.face_axis] > kMaxFaceCorners || table.Count() == 0)
    throw Error(topology.face_nodes.NameAndFile(), " must give some faces, of at most ",
                kMaxFaceCorners, " nodes each.");
  ChooseNodes(topology.is_of_known_model ? Text(nodes, kUsualNodes) : nodes, shared, topology);
  return topology;
}

SurfaceMesh ReadSurfaceMesh(const MeshTopology& topology, const CoordinatePair& nodes) {
  SurfaceMesh mesh;
  const std::vector<double> x = ReadMeshVariable(nodes[0]);
  const std::vector<double> y = ReadMeshVariable(nodes[1]);
  mesh.is_globe = AreNodeAngles(nodes, y);
  for (size_t at = 0; at < x.size(); ++at)
    mesh.nodes.push_back(mesh.is_globe && !(std::abs(x[at]) <= 720) ? Vec2{kNaN, kNaN}
                                                                    : Vec2{x[at], y[at]});
  ReadFaces(topology, mesh);
  mesh.faces_around = FacesAroundNodes(mesh);
  return mesh;
}

}  // namespace sluice
