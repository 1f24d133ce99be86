// The linear cells of an unstructured mesh, and their faces.
#pragma once

#include <cstdint>

namespace sluice {

// VTK's numbers, which files store. Cells of other types are stored, and traced by linear pieces.
enum CellType : uint8_t {
  kVertexCell = 1,
  kLineCell = 3,
  kTriangleCell = 5,
  kPolygonCell = 7,
  kPixelCell = 8,
  kQuadCell = 9,
  kTetraCell = 10,
  kVoxelCell = 11,
  kHexahedronCell = 12,
  kWedgeCell = 13,
  kPyramidCell = 14,
  kPolyhedronCell = 42,
};

// The faces of a cell; those of a surface cell are its edges. A *corner* is one use of a point by a
// face. Corners are numbered through all the faces in turn, and each also stands for the edge from
// it to the next corner of its face.
struct FaceTable {
  int count = 0;
  const uint16_t* starts = nullptr;  // Each face's first corner, and then the number of corners.
  const uint16_t* points = nullptr;  // Of each corner, as a place in the cell's list of points.
  const uint16_t* twins = nullptr;   // What TwinOf and FaceOf give, if that is known beforehand.
  const uint16_t* owners = nullptr;

  [[nodiscard]] int SizeOf(int face) const { return starts[face + 1] - starts[face]; }
  [[nodiscard]] int Next(int face, int corner) const {
    return corner + 1 < starts[face + 1] ? corner + 1 : starts[face];
  }
  [[nodiscard]] int Previous(int face, int corner) const {
    return (corner > starts[face] ? corner : starts[face + 1]) - 1;
  }
  [[nodiscard]] int FaceOf(int corner) const {
    return owners != nullptr ? owners[corner] : FindFace(corner);
  }
  // The corner of another face that has the same edge, or in a surface cell the same point. It is
  // -1 in a cell that is not closed there.
  [[nodiscard]] int TwinOf(int face, int corner) const {
    return twins != nullptr ? twins[corner] : FindTwin(face, corner);
  }

 private:
  [[nodiscard]] int FindFace(int corner) const;
  [[nodiscard]] int FindTwin(int face, int corner) const;
};

struct CellKind {
  int dimension = 0;  // 0 for a type that is not traced as it is.
  int points = 0;     // 0 for polygons and polyhedra, which list their own faces.
  FaceTable faces;    // In a triangle or tetrahedron, face n is opposite point n.

  [[nodiscard]] bool HasOwnFaces() const { return dimension > 0 && points == 0; }
  [[nodiscard]] bool IsSimplex() const { return points == dimension + 1; }
};

// Indexed by type.
const CellKind* CellKinds();

}  // namespace sluice
