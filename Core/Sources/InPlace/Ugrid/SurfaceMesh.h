// The nodes and faces of an ocean model's unstructured mesh, as seen from above.
#pragma once

#include "Core/Sources/InPlace/Cf/CfAxes.h"

namespace sluice {

inline constexpr int64_t kMaxSurfaceFaces = int64_t{1} << 27;
inline constexpr int64_t kMaxFaceCorners = 16;

// Lists of numbers, one after another.
struct NumberLists {
  std::vector<uint32_t> starts{0};
  std::vector<uint32_t> numbers;

  [[nodiscard]] size_t size() const { return starts.size() - 1; }
  [[nodiscard]] std::span<const uint32_t> operator[](size_t at) const {
    return {numbers.data() + starts[at], numbers.data() + starts[at + 1]};
  }
};

struct SurfaceMesh {
  std::vector<Vec2> nodes;
  bool is_globe = false;
  NumberLists faces;         // Their nodes, in the file's order.
  NumberLists faces_around;  // Each node's.

  // On the globe, these are on the sphere of radius 1.
  [[nodiscard]] Vec3 PlaceOf(uint32_t node) const;
  [[nodiscard]] Vec3 CentreOf(uint32_t face) const;
};

// The variables that describe a mesh, by UGRID or by the names that FVCOM and SCHISM give them.
struct MeshTopology {
  Coordinate face_nodes;
  size_t face_axis = 0;  // Which of its dimensions is that of the faces.
  CoordinatePair nodes;
  CoordinatePair lon_lat;  // If those are lengths, and the files have these too.
  bool is_of_known_model = false;

  [[nodiscard]] const std::string& Dimension(Centering centering) const {
    return centering == Centering::kCells ? face_nodes.variable->dimensions[face_axis]
                                          : nodes[0].variable->dimensions[0];
  }
  [[nodiscard]] int64_t Count(Centering centering) const {
    return centering == Centering::kCells ? face_nodes.variable->shape[face_axis]
                                          : nodes[0].variable->shape[0];
  }
};

// Nothing if the files have no mesh of faces. Both throw Error, naming the variable and the face.
std::optional<MeshTopology> FindMeshTopology(const SharedVariables& shared);
SurfaceMesh ReadSurfaceMesh(const MeshTopology& topology, const CoordinatePair& nodes);

// All of a variable with one dimension, or with two, whose dimension `slow` is then the slower.
std::vector<double> ReadMeshVariable(const Coordinate& variable, size_t slow = 0);

}  // namespace sluice
