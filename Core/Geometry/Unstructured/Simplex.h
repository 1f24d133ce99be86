// The tetrahedra, or on a surface the triangles, that a mesh's cells are traced as.
//
// A cell that is not one already is split about its centre, and each face of four or more points
// about the face's centre. Both centres are plain means, so two neighbours agree on the face
// between them however it is bent, and a linear field stays exact.
#pragma once

#include "Core/Geometry/Unstructured/Vec4.h"
#include "Core/Mesh/CellPage.h"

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
  const auto mean = [&](auto count, const auto& value_at) {
    Value sum = value_at(0);
    for (int at = 1; at < count; ++at) sum = sum + value_at(at);
    return (1.0 / count) * sum;
  };
  const auto own = [&](int at) { return values[points[at]]; };
  // The usual counts are constants, so that their loops unroll.
  const Value centre = cell.head.points == 8 ? mean(std::integral_constant<int, 8>(), own)
                                             : mean(cell.head.points, own);
  const int face = cell.faces.FaceOf(corner);
  const int first = cell.faces.starts[face];
  const int size = cell.faces.SizeOf(face);
  const auto at = [&](int number) { return values[cell.PointAt(number)]; };
  if (size <= 3)
    return AtVertices<Value>{centre, at(first), at(first + 1), size == 3 ? at(first + 2) : centre};
  const auto of_face = [&](int number) { return at(first + number); };
  return AtVertices<Value>{
      centre, size == 4 ? mean(std::integral_constant<int, 4>(), of_face) : mean(size, of_face),
      at(corner), at(cell.faces.Next(face, corner))};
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

// A page's points or velocities, of three numbers each.
template <class T>
struct Triples {
  const T* data;

  Vec4 operator[](size_t at) const {
    const T* triple = data + 3 * at;
    if constexpr (std::is_same_v<T, double>) {
      return Vec4(Vec3{triple[0], triple[1], triple[2]});
    } else {
      // Two loads, and none past the page's end.
      using Floats = float __attribute__((vector_size(16)));
      using Halves = uint64_t __attribute__((vector_size(16)));
      uint64_t xy = 0;
      std::memcpy(&xy, triple, sizeof(xy));
      const auto four = std::bit_cast<Floats>(Halves{xy, std::bit_cast<uint32_t>(triple[2])});
      return Vec4(__builtin_convertvector(four, Vec4::Raw));
    }
  }
};

// The same, of floats or doubles.
struct PageVectors {
  const std::byte* data = nullptr;
  bool is_float = false;

  template <class Visit>
  [[nodiscard]] auto With(const Visit& visit) const {
    return is_float ? visit(Triples<float>{reinterpret_cast<const float*>(data)})
                    : visit(Triples<double>{reinterpret_cast<const double*>(data)});
  }
  Vec4 operator[](size_t at) const {
    return With([&](const auto& triples) { return triples[at]; });
  }
  [[nodiscard]] AtVertices<Vec4> AtVerticesOf(const MeshCell& cell, int corner) const {
    return With([&](const auto& triples) { return VerticesOf(cell, corner, triples); });
  }
};

// The points of a page at some time between two time steps.
struct MovingPoints {
  PageVectors first;
  PageVectors second;
  double weight = 0;

  Vec4 operator[](size_t at) const { return first[at] + weight * (second[at] - first[at]); }
};

// A point is inside if none of its barycentric coordinates is below minus this.
inline constexpr double kSimplexSlack = 1e-9;

// The map from positions to barycentric coordinates. A triangle's fourth is 0.
struct Simplex {
  Vec4 origin;                // Vertex 0.
  std::array<Vec4, 3> rates;  // Of the coordinates along x, y and z.
  Vec4 normal;                // A triangle's, of length 1.
  bool is_degenerate = true;

  Simplex() = default;
  Simplex(const AtVertices<Vec4>& vertices, int dimension) : origin(vertices[0]) {
    // Thinner than this, for its edges' lengths, a simplex has no volume but that of rounding.
    constexpr double kLeastThickness = 1e-12;
    const Vec4 first = vertices[1] - origin;
    const Vec4 second = vertices[2] - origin;
    const Vec4 across = Cross(first, second);
    if (dimension == 2) normal = Vec4(across.raw / std::sqrt(Dot(across, across)));
    const Vec4 third = dimension == 2 ? normal : vertices[3] - origin;
    const double volume = Dot(across, third);
    is_degenerate = !(volume * volume > kLeastThickness * kLeastThickness * Dot(first, first) *
                                            Dot(second, second) * Dot(third, third));
    const Vec4 b = Cross(second, third);
    const Vec4 c = Cross(third, first);
    const Vec4 d = dimension == 2 ? Vec4() : across;
    const Vec4 a = Vec4() - (b + c + d);
    const double scale = 1 / volume;
    rates = {scale * Vec4(a[0], b[0], c[0], d[0]), scale * Vec4(a[1], b[1], c[1], d[1]),
             scale * Vec4(a[2], b[2], c[2], d[2])};
  }

  [[nodiscard]] Vec4 ChangeOver(const Vec4& move) const {
    return move[0] * rates[0] + move[1] * rates[1] + move[2] * rates[2];
  }
  // `offset` is from the origin.
  [[nodiscard]] Vec4 At(const Vec4& offset) const { return Vec4(1, 0, 0) + ChangeOver(offset); }
  [[nodiscard]] Vec3 GradientOf(int vertex) const {
    return {rates[0][vertex], rates[1][vertex], rates[2][vertex]};
  }
  // The largest change that a move makes in any coordinate.
  [[nodiscard]] double Span(const Vec4& move) const { return LargestSize(ChangeOver(move)); }
};

// From the value at vertex 0 and the differences from it, which makes it exact between equals.
template <class Value>
Value Interpolate(const AtVertices<Value>& terms, const Vec4& at) {
  return terms[0] + (at[1] * terms[1] + at[2] * terms[2] + at[3] * terms[3]);
}

template <class Value>
AtVertices<Value> ToDifferences(const AtVertices<Value>& values) {
  return {values[0], values[1] - values[0], values[2] - values[0], values[3] - values[0]};
}

}  // namespace sluice
