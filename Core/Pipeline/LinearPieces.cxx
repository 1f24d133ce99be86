#include "Core/Pipeline/LinearPieces.h"

#include <vtkCell.h>
#include <vtkDataSet.h>
#include <vtkIdList.h>
#include <vtkNew.h>
#include <vtkPoints.h>

#include <set>

namespace sluice {
namespace {

using Face = std::vector<vtkIdType>;

bool IsStarShaped(std::span<const uint32_t> polygon, const PointList& points) {
  const Vec3 centre = points.MeanOf(polygon);
  const auto area = [&](size_t at) {
    return Cross(points[polygon[at]] - centre, points[polygon[(at + 1) % polygon.size()]] - centre);
  };
  Vec3 normal{};
  for (size_t at = 0; at < polygon.size(); ++at) normal = normal + area(at);
  for (size_t at = 0; at < polygon.size(); ++at) {
    if (Dot(area(at), normal) < 0) return false;
  }
  return true;
}

class Splitter {
 public:
  Splitter(uint8_t roles, CellList& list) : roles_(roles), list_(list) {}

  bool AddCollapsed(const FaceTable& table) {
    std::vector<Face> faces(table.count);
    for (int corner = 0; corner < table.starts[table.count]; ++corner) {
      const int face = table.FaceOf(corner);
      const uint32_t point = points_[table.points[corner]];
      if (point != points_[table.points[table.Next(face, corner)]]) faces[face].push_back(point);
    }
    std::erase_if(faces, [](const Face& face) { return face.size() < 3; });
    return faces.size() < 4 || AddPolyhedron(faces);
  }

  void AddStrip() {
    for (size_t at = 0; at + 2 < points_.size(); ++at)
      list_.Add(source_, kTriangleCell, roles_, std::span(points_).subspan(at, 3));
  }

  // For a cell whose nodes are all on its edges. A quadratic face becomes a triangle at each corner
  // and the polygon between them, as that of a quadratic tetrahedron does.
  bool AddByFaces(vtkCell& cell) {
    std::vector<Face> faces;
    for (int number = 0; number < cell.GetNumberOfFaces(); ++number) {
      vtkIdList* nodes = cell.GetFace(number)->GetPointIds();
      const vtkIdType corners = cell.IsLinear() != 0 ? 0 : nodes->GetNumberOfIds() / 2;
      faces.emplace_back(nodes->begin() + corners, nodes->end());
      for (vtkIdType at = 0; at < corners; ++at) {
        faces.push_back({nodes->GetId(corners + (at + corners - 1) % corners), nodes->GetId(at),
                         nodes->GetId(corners + at)});
      }
    }
    return AddPolyhedron(faces);
  }

  // For a hexahedron whose nodes make a lattice.
  bool AddLattice(vtkCell& cell) {
    const auto* nodes = reinterpret_cast<const Vec3*>(cell.GetParametricCoords());
    std::array<std::set<double>, 3> levels;
    for (size_t at = 0; nodes != nullptr && at < points_.size(); ++at) {
      for (int axis = 0; axis < 3; ++axis) levels[axis].insert(nodes[at][axis]);
    }
    const Box lattice{{}, {std::ssize(levels[0]), std::ssize(levels[1]), std::ssize(levels[2])}};
    if (lattice.Count() != std::ssize(points_)) return false;
    std::vector<uint32_t> ids(points_.size());
    for (size_t at = 0; at < points_.size(); ++at) {
      Index3 index{};
      for (int axis = 0; axis < 3; ++axis)
        index[axis] = std::distance(levels[axis].begin(), levels[axis].find(nodes[at][axis]));
      ids[lattice.OffsetOf(index)] = points_[at];
    }
    ForEachIndex({{1, 1, 1}, lattice.end}, [&](const Index3& upper) {
      std::vector<uint32_t> corners;
      ForEachIndex(Shifted({{-1, -1, -1}, {1, 1, 1}}, upper),
                   [&](const Index3& at) { corners.push_back(ids[lattice.OffsetOf(at)]); });
      list_.Add(source_, kVoxelCell, roles_, corners);
    });
    return true;
  }

  bool AddSimplices(vtkCell& cell) {
    vtkNew<vtkIdList> ids;
    vtkNew<vtkPoints> unused;
    cell.Triangulate(0, ids, unused);
    const auto is_own = [&](vtkIdType id) { return std::ranges::count(points_, id) > 0; };
    if (!std::all_of(ids->begin(), ids->end(), is_own)) return false;
    const size_t size = cell.GetCellDimension() + 1;
    for (vtkIdType at = 0; std::cmp_less_equal(at + size, ids->GetNumberOfIds()); at += size)
      list_.Add(source_, size == 4 ? kTetraCell : kTriangleCell, roles_,
                std::span(ids->GetPointer(at), size));
    return true;
  }

 private:
  bool AddPolyhedron(const std::vector<Face>& faces) {
    std::vector<vtkIdType> stream{std::ssize(faces)};
    for (const Face& face : faces) {
      stream.push_back(std::ssize(face));
      stream.insert(stream.end(), face.begin(), face.end());
    }
    std::vector<uint32_t> distinct;
    for (const uint32_t point : points_) {
      if (std::ranges::count(distinct, point) == 0) distinct.push_back(point);
    }
    list_.Add(source_, kPolyhedronCell, roles_, distinct);
    return AddOwnFaces(stream, list_);
  }

  uint8_t roles_;
  CellList& list_;
  uint32_t source_ = list_.cells.back().source;
  std::vector<uint32_t> points_{list_.PointsOf(list_.cells.size() - 1).begin(),
                                list_.PointsOf(list_.cells.size() - 1).end()};
};

}  // namespace

bool IsTracedWhole(const CellList& list, size_t cell, const PointList& points) {
  static const CellKind* const kinds = CellKinds();
  const CellKind& kind = kinds[list.cells[cell].type];
  const std::span<const uint32_t> own = list.PointsOf(cell);
  if (kind.HasOwnFaces())
    return kind.dimension == 3 || (own.size() >= 3 && IsStarShaped(own, points));
  if (kind.dimension < 3 || kind.IsSimplex()) return kind.dimension > 0;
  bool repeats = false;
  for (size_t at = 1; at < own.size(); ++at) {
    for (size_t earlier = 0; earlier < at; ++earlier) repeats |= own[earlier] == own[at];
  }
  return !repeats;
}

bool AddLinearPieces(vtkDataSet* data, uint8_t roles, CellList& list) {
  const CellList::Cell whole = list.cells.back();
  Splitter splitter(roles, list);
  if (const CellKind& kind = CellKinds()[whole.type]; kind.dimension == 3)
    return splitter.AddCollapsed(kind.faces);
  if (whole.type == VTK_TRIANGLE_STRIP || whole.points < 3) {
    splitter.AddStrip();
    return true;
  }
  vtkCell* cell = data->GetCell(whole.source);
  switch (whole.type) {
    case VTK_PENTAGONAL_PRISM:
    case VTK_HEXAGONAL_PRISM:
    case VTK_QUADRATIC_HEXAHEDRON:
    case VTK_QUADRATIC_WEDGE:
    case VTK_QUADRATIC_PYRAMID: return splitter.AddByFaces(*cell);
    case VTK_TRIQUADRATIC_HEXAHEDRON:
    case VTK_LAGRANGE_HEXAHEDRON:
    case VTK_BEZIER_HEXAHEDRON: return splitter.AddLattice(*cell);
    default: return splitter.AddSimplices(*cell);
  }
}

bool AddOwnFaces(std::span<const vtkIdType> stream, CellList& list) {
  const auto count = static_cast<size_t>(stream[0]);
  const size_t corners = stream.size() - 1 - count;
  if (corners > kMaxCellCorners || list.cells.back().points > kMaxCellCorners) return false;
  const size_t starts = list.words.size() + 1;
  list.words.resize(starts + count + 1 + corners);
  list.words[starts - 1] = static_cast<uint32_t>(count);
  const std::span<const uint32_t> points = list.PointsOf(list.cells.size() - 1);
  uint32_t* out = &list.words[starts + count + 1];
  for (size_t face = 0, at = 1; face < count; ++face) {
    const vtkIdType size = stream[at++];
    if (size < 3 || at + size > stream.size() - (count - 1 - face)) return false;
    for (const vtkIdType id : stream.subspan(at, size)) {
      *out = static_cast<uint32_t>(std::ranges::find(points, id) - points.begin());
      if (*out++ == points.size()) return false;
    }
    at += size;
    list.words[starts + face + 1] = list.words[starts + face] + static_cast<uint32_t>(size);
  }
  return true;
}

}  // namespace sluice
