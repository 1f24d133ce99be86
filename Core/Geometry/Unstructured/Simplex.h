// The tetrahedra, or on a surface the triangles, that a mesh's cells are traced as.
//
// A cell that is not one already is split about its centre, and each face of four or more points
// about the face's centre. Both centres are plain means, so two neighbours agree on the face between
// them however it is bent, and a linear field stays exact.
#pragma once

#include "Core/Mesh/MeshPart.h"

namespace sluice {

// One simplex of a page. `corner` is the first corner of a face that is not split, and 0 in a cell
// that is not; otherwise it is the corner whose edge the simplex has.
struct MeshPlace {
  uint32_t page = kNoPage;
  uint16_t cell = 0;
  uint16_t corner = 0;

  bool operator==(const MeshPlace&) const = default;
  [[nodiscard]] bool IsSet() const { return page != kNoPage; }
};

template <class Value>
using AtVertices = std::array<Value, 4>;

// The values at a simplex's vertices, from those at the page's points. In a split cell, vertex 0 is
// the cell's centre, and on a split face vertex 1 is the face's. A triangle's fourth is its first.
template <class Values>
auto VerticesOf(const MeshCell& cell, int corner, const Values& values) {
  using Value = decltype(values[0]);
  const uint16_t* points = cell.points;
  if (cell.kind->IsSimplex()) {
    return AtVertices<Value>{values[points[0]], values[points[1]], values[points[2]],
                             values[points[cell.head.points == 4 ? 3 : 0]]};
  }
  Value sum = values[points[0]];
  for (int at = 1; at < cell.head.points; ++at) sum = sum + values[points[at]];
  const Value centre = (1.0 / cell.head.points) * sum;
  const int face = cell.faces.FaceOf(corner);
  const int first = cell.faces.starts[face];
  const int size = cell.faces.SizeOf(face);
  const auto at = [&](int number) { return values[cell.PointAt(number)]; };
  if (size <= 3)
    return AtVertices<Value>{centre, at(first), at(first + 1), size == 3 ? at(first + 2) : centre};
  sum = at(first);
  for (int other = first + 1; other < first + size; ++other) sum = sum + at(other);
  return AtVertices<Value>{centre, (1.0 / size) * sum, at(corner), at(cell.faces.Next(face, corner))};
}

// Calls visit(corner) for each of the cell's simplices.
template <class Visit>
void ForEachSimplex(const MeshCell& cell, const Visit& visit) {
  if (cell.kind->IsSimplex()) return visit(0);
  for (int face = 0; face < cell.faces.count; ++face) {
    const int count = cell.faces.SizeOf(face) > 3 ? cell.faces.SizeOf(face) : 1;
    for (int at = 0; at < count; ++at) visit(cell.faces.starts[face] + at);
  }
}

// The cell's face that the side of a simplex opposite `vertex` lies in; -1 for a side within it.
inline int FaceOpposite(const MeshCell& cell, int corner, int vertex) {
  if (cell.kind->IsSimplex()) return vertex;
  return vertex == 0 ? cell.faces.FaceOf(corner) : -1;
}

// The points of a page at some time between two time steps.
struct MovingPoints {
  PointList first;
  PointList second;
  double weight = 0;

  Vec3 operator[](size_t at) const { return first[at] + weight * (second[at] - first[at]); }
};

// A point is inside if none of its barycentric coordinates is below minus this.
inline constexpr double kSimplexSlack = 1e-9;

using Barycentric = std::array<double, 4>;

// The map from positions to barycentric coordinates.
struct Simplex {
  Vec3 origin{};        // Vertex 0.
  Matrix3 gradients{};  // Of coordinates 1 to 3. A triangle's last is 0.
  Vec3 normal{};        // A triangle's, of length 1.
  bool is_degenerate = true;

  Simplex() = default;
  Simplex(const AtVertices<Vec3>& vertices, int dimension) : origin(vertices[0]) {
    // Thinner than this, for its edges' lengths, a simplex has no volume but that of rounding.
    constexpr double kLeastThickness = 1e-12;
    Matrix3 edges{vertices[1] - origin, vertices[2] - origin, vertices[3] - origin};
    const Vec3 across = Cross(edges[0], edges[1]);
    if (dimension == 2) {
      const double area = Norm(across);
      edges[2] = normal = {across[0] / area, across[1] / area, across[2] / area};
    }
    const double volume = Dot(across, edges[2]);
    is_degenerate = !(volume * volume > kLeastThickness * kLeastThickness * Dot(edges[0], edges[0]) *
                                            Dot(edges[1], edges[1]) * Dot(edges[2], edges[2]));
    const double scale = 1 / volume;
    gradients = {scale * Cross(edges[1], edges[2]), scale * Cross(edges[2], edges[0]),
                 dimension == 2 ? Vec3{} : scale * across};
  }

  // `offset` is from the origin.
  [[nodiscard]] Barycentric At(const Vec3& offset) const {
    const Vec3 rest = Multiply(gradients, offset);
    return {1 - rest[0] - rest[1] - rest[2], rest[0], rest[1], rest[2]};
  }
  [[nodiscard]] Vec3 GradientOf(int vertex) const {
    return vertex > 0 ? gradients[vertex - 1] : -1 * (gradients[0] + gradients[1] + gradients[2]);
  }
  // The largest change that a move makes in any coordinate.
  [[nodiscard]] double Span(const Vec3& move) const {
    const Vec3 rest = Multiply(gradients, move);
    return std::max(Largest(Abs(rest)), std::abs(rest[0] + rest[1] + rest[2]));
  }
};

inline double Least(const Barycentric& at) {
  return std::min(std::min(at[0], at[1]), std::min(at[2], at[3]));
}

// From the value at vertex 0 and the differences from it, which makes it exact between equals.
template <class Value>
Value Interpolate(const AtVertices<Value>& terms, const Barycentric& at) {
  return terms[0] + (at[1] * terms[1] + at[2] * terms[2] + at[3] * terms[3]);
}

template <class Value>
AtVertices<Value> ToDifferences(const AtVertices<Value>& values) {
  return {values[0], values[1] - values[0], values[2] - values[0], values[3] - values[0]};
}

}  // namespace sluice
