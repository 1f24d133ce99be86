#include "Core/Pipeline/VtkCells.h"

#include <vtkCellArray.h>
#include <vtkDataSetAttributes.h>
#include <vtkGenericCell.h>
#include <vtkIdList.h>
#include <vtkIdTypeArray.h>
#include <vtkNew.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

#include "Core/Base/Hash.h"
#include "Core/Base/Memory.h"
#include "Core/Grid/Masks.h"
#include "Core/Pipeline/LinearPieces.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkGrids.h"

namespace sluice {
namespace {

using Ids = std::span<const vtkIdType>;

// The points of the faces of polyhedra, or null. Newer VTKs keep them in a cell array.
template <class Mesh>
vtkDataArray* FacesOf(Mesh* mesh) {
  if constexpr (requires { mesh->GetPolyhedronFaces(); }) {
    vtkCellArray* faces = mesh->GetPolyhedronFaces();
    return faces != nullptr ? faces->GetConnectivityArray() : nullptr;
  } else {
    return mesh->GetFaces();
  }
}

// The ghost marks of the points or the cells, with their masks as the mark for hidden ones. Empty
// if there are none.
std::vector<uint8_t> MarksOf(vtkDataSet* data, Centering centering) {
  const bool is_on_points = centering == Centering::kPoints;
  const vtkIdType count = is_on_points ? data->GetNumberOfPoints() : data->GetNumberOfCells();
  const uint8_t hidden = is_on_points ? uint8_t{vtkDataSetAttributes::HIDDENPOINT}
                                      : uint8_t{vtkDataSetAttributes::HIDDENCELL};
  std::vector<uint8_t> marks;
  for (const ArrayInfo& info : NumericArraysOf(data, centering)) {
    vtkDataArray* array = AttributesOf(data, centering)->GetArray(info.name.c_str());
    if (!IsMask(info) || array->GetNumberOfTuples() != count) continue;
    marks.resize(count);
    const bool is_ghost_array = IsGhostArray(info);
    for (vtkIdType at = 0; at < count; ++at) {
      const double value = array->GetComponent(at, 0);
      marks[at] |= is_ghost_array ? static_cast<uint8_t>(value) : value == 0 ? hidden : 0;
    }
  }
  return marks;
}

template <class T>
std::span<const T> ValuesOfArray(vtkDataArray* array) {
  if (array == nullptr) return {};
  return {DataOf<T>(array), array->GetNumberOfValues() * array->GetDataTypeSize() / sizeof(T)};
}

// Newer VTKs may compute the types and offsets of cells that are all alike, and keep no values.
bool KeepsPlainCells(vtkUnstructuredGrid* grid) {
  return grid != nullptr && grid->GetCells() != nullptr && grid->GetCellTypesArray() != nullptr &&
         grid->GetCells()->GetOffsetsArray()->HasStandardMemoryLayout() &&
         grid->GetCells()->GetConnectivityArray()->HasStandardMemoryLayout();
}

// Calls visit(number, type, points). VTK's own calls for each cell would take several times as
// long.
template <class Visit>
void ForEachCell(vtkDataSet* data, const Visit& visit) {
  const vtkIdType count = data->GetNumberOfCells();
  auto* grid = vtkUnstructuredGrid::SafeDownCast(data);
  vtkCellArray* cells = KeepsPlainCells(grid) && count > 0 ? grid->GetCells() : nullptr;
  const auto types = ValuesOfArray<uint8_t>(cells != nullptr ? grid->GetCellTypesArray() : nullptr);
  if (cells != nullptr && (std::ssize(types) != count || !cells->IsValid()))
    throw Error("Input: its cells' offsets or types do not fit their connectivity.");
  if (cells != nullptr && cells->IsStorageShareable()) {
    const Ids offsets = ValuesOfArray<vtkIdType>(cells->GetOffsetsArray());
    const Ids ids = ValuesOfArray<vtkIdType>(cells->GetConnectivityArray());
    for (vtkIdType cell = 0; cell < count; ++cell)
      visit(cell, types[cell], ids.subspan(offsets[cell], offsets[cell + 1] - offsets[cell]));
    return;
  }
  vtkNew<vtkIdList> scratch;
  for (vtkIdType cell = 0; cell < count; ++cell) {
    const int type = data->GetCellType(cell);
    vtkIdType size = 0;
    const vtkIdType* ids = nullptr;
    if (type != VTK_EMPTY_CELL) data->GetCellPoints(cell, size, ids, scratch);
    visit(cell, static_cast<uint8_t>(type), Ids(ids, size));
  }
}

class CellLister {
 public:
  CellLister(vtkDataSet* data, const PointList& points, const std::optional<Bounds>& bounds,
             const NameCell& name)
      : data_(data), points_(points), bounds_(bounds), name_(name) {
    ReserveHuge(list_.cells, data->GetNumberOfCells());
  }

  // VTK would give a blanked cell of a structured grid no type.
  void AddStructured(const Grid& grid) {
    const Box points = grid.PointBox();
    std::vector<vtkIdType> steps;
    for (int axis = 0; axis < 3; ++axis) {
      if (!grid.IsFlat(axis)) steps.push_back(points.OffsetOf({axis == 0, axis == 1, axis == 2}));
    }
    const CellType type =
        std::array{kVertexCell, kLineCell, kQuadCell, kHexahedronCell}[steps.size()];
    const size_t count = size_t{1} << steps.size();
    steps.resize(3);
    const auto [x, y, z] = std::tie(steps[0], steps[1], steps[2]);
    const std::array<vtkIdType, 8> offsets{0, x, x + y, y, z, z + x, z + x + y, z + y};
    ReserveHuge(list_.words, count * data_->GetNumberOfCells());
    vtkIdType cell = 0;
    ForEachIndex(grid.Samples(Centering::kCells, points), [&](const Index3& at) {
      std::array<vtkIdType, 8> ids = offsets;
      for (vtkIdType& id : ids) id += points.OffsetOf(at);
      Add(cell++, type, Ids(ids).first(count));
    });
  }

  void AddUnstructured() {
    if (auto* grid = vtkUnstructuredGrid::SafeDownCast(data_); grid && grid->GetCells()) {
      ReserveHuge(list_.words, grid->GetCells()->GetNumberOfConnectivityIds());
    }
    ForEachCell(data_, [&](vtkIdType cell, uint8_t type, Ids ids) { Add(cell, type, ids); });
  }

  CellList Finish() {
    for (vtkIdType point = 0; point < point_count_ && !bounds_; ++point) {
      const bool is_ghost = !point_marks_.empty() &&
                            (point_marks_[point] & vtkDataSetAttributes::DUPLICATEPOINT) != 0;
      if (is_used_[point] == 0 && !is_ghost) list_.Add(0, kVertexCell, 0, std::array{point});
    }
    return std::move(list_);
  }

 private:
  template <class... Parts>
  [[noreturn]] void Fail(vtkIdType cell, const Parts&... cause) const {
    throw Error("Input: ", name_(cell), cause..., ".");
  }

  void Add(vtkIdType cell, uint8_t type, Ids ids) {
    for (const vtkIdType id : ids) {
      if (id < 0 || id >= point_count_)
        Fail(cell, " has point ", id, ", but there are only ", point_count_, " points");
      is_used_[id] = 1;
    }
    const uint8_t marks = cell_marks_.empty() ? 0 : cell_marks_[cell];
    if ((marks & vtkDataSetAttributes::DUPLICATECELL) != 0 || (bounds_ && Misses(ids))) return;
    const CellKind& kind = kinds_[type];
    const int dimension = kind.dimension > 0 ? kind.dimension : OtherKind(cell, type).dimension;
    const size_t expected = kind.dimension > 0 ? kind.points : OtherKind(cell, type).points;
    if (expected != 0 && ids.size() != expected)
      Fail(cell, " has ", ids.size(), " points, but its type has ", expected);
    if (ids.size() > kMaxPagePoints / (type == kPolygonCell ? 16 : 1))
      Fail(cell, " has ", ids.size(), " points, which is past the limit");

    const bool is_traced = dimension >= 2 && (marks & vtkDataSetAttributes::REFINEDCELL) == 0;
    const uint8_t roles = !is_traced ? 0 : kTracedCell | (IsMasked(marks, ids) ? kMaskedCell : 0);
    const size_t own = list_.cells.size();
    list_.Add(static_cast<uint32_t>(cell), type, kShownCell | (dimension < 3 ? kOuterCell : 0),
              ids);
    if (type == kPolygonCell) list_.AddEdges();
    if (type == kPolyhedronCell) AddFacesOfPolyhedron(cell);
    if (roles == 0) return;
    if (IsTracedWhole(list_, own, points_)) {
      list_.cells[own].roles |= roles;
    } else if (!AddLinearPieces(data_, roles, list_)) {
      Fail(cell, " cannot be split into linear cells");
    }
  }

  void AddFacesOfPolyhedron(vtkIdType cell) {
    stream_->Reset();
    if (auto* grid = vtkUnstructuredGrid::SafeDownCast(data_)) grid->GetFaceStream(cell, stream_);
    const Ids stream(stream_->GetPointer(0), stream_->GetNumberOfIds());
    if (stream.empty() || stream[0] < 1 || !AddOwnFaces(stream, list_)) {
      Fail(cell, " is a polyhedron that has no faces, a face of under 3 points or of points that ",
           "are not its own, or over ", kMaxCellCorners, " corners of faces");
    }
  }

  // For the types that CellKinds does not describe.
  const CellKind& OtherKind(vtkIdType cell, uint8_t type) {
    std::optional<CellKind>& kind = other_kinds_[type];
    if (kind) return *kind;
    const auto sample = vtk::TakeSmartPointer(vtkGenericCell::InstantiateCell(type));
    if (sample == nullptr) Fail(cell, " has the unknown type ", type);
    const bool is_fixed = (type >= VTK_PENTAGONAL_PRISM && type < VTK_QUADRATIC_POLYGON) ||
                          type == VTK_TRIQUADRATIC_PYRAMID;
    return kind.emplace(CellKind{sample->GetCellDimension(),
                                 is_fixed ? static_cast<int>(sample->GetNumberOfPoints()) : 0});
  }

  [[nodiscard]] bool IsMasked(uint8_t marks, Ids ids) const {
    return (marks & vtkDataSetAttributes::HIDDENCELL) != 0 ||
           (!point_marks_.empty() && std::ranges::any_of(ids, [&](vtkIdType id) {
             return (point_marks_[id] & vtkDataSetAttributes::HIDDENPOINT) != 0;
           }));
  }

  [[nodiscard]] bool Misses(Ids ids) const {
    Bounds own;
    for (const vtkIdType id : ids) own.Include(points_[id]);
    return bounds_ &&
           (Largest(own.low - bounds_->high) > 0 || Largest(bounds_->low - own.high) > 0);
  }

  vtkDataSet* data_;
  const PointList& points_;
  const std::optional<Bounds>& bounds_;
  const NameCell& name_;
  const CellKind* kinds_ = CellKinds();
  const vtkIdType point_count_ = data_->GetNumberOfPoints();
  const std::vector<uint8_t> point_marks_ = MarksOf(data_, Centering::kPoints);
  const std::vector<uint8_t> cell_marks_ = MarksOf(data_, Centering::kCells);
  std::vector<uint8_t> is_used_ = std::vector<uint8_t>(point_count_);
  std::array<std::optional<CellKind>, 256> other_kinds_;
  vtkNew<vtkIdList> stream_;
  CellList list_;
};

}  // namespace

uint64_t ChecksumOfCells(vtkDataSet* data) {
  uint64_t sum = 0;
  const auto add = [&](const auto& values) {
    sum = Checksum(std::as_bytes(std::span(values)), sum);
  };
  for (const Centering centering : {Centering::kPoints, Centering::kCells})
    add(MarksOf(data, centering));
  auto* grid = vtkUnstructuredGrid::SafeDownCast(data);
  if (IsStructured(data)) {
    add(GridOf(data).points);
  } else if (KeepsPlainCells(grid)) {
    for (vtkDataArray* array : std::initializer_list<vtkDataArray*>{
             grid->GetCells()->GetOffsetsArray(), grid->GetCells()->GetConnectivityArray(),
             grid->GetCellTypesArray(), FacesOf(grid)}) {
      add(ValuesOfArray<std::byte>(array));
    }
  } else {
    ForEachCell(data, [&](vtkIdType /*cell*/, uint8_t type, Ids ids) {
      sum += type;
      add(ids);
    });
  }
  return sum;
}

CellList ListCells(vtkDataSet* data, const PointList& points, const std::optional<Bounds>& bounds,
                   const NameCell& name) {
  CellLister lister(data, points, bounds, name);
  IsStructured(data) ? lister.AddStructured(GridOf(data)) : lister.AddUnstructured();
  return lister.Finish();
}

}  // namespace sluice
