#include "Core/Pipeline/LocalGrid.h"

#include <vtkDataSetAttributes.h>
#include <vtkPointSet.h>
#include <vtkPoints.h>
#include <vtkUnsignedCharArray.h>

#include "Core/Grid/Masks.h"
#include "Core/Pipeline/NamedArrays.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkGrids.h"

namespace sluice {
namespace {

constexpr std::array kCenterings{Centering::kPoints, Centering::kCells};
// The same bit marks points and cells.
constexpr uint8_t kDuplicate = vtkDataSetAttributes::DUPLICATECELL;

int64_t TuplesOf(vtkDataSet* data, Centering centering) {
  return centering == Centering::kPoints ? data->GetNumberOfPoints() : data->GetNumberOfCells();
}

std::span<const uint8_t> GhostsOf(vtkDataSet* data, Centering centering) {
  auto* ghosts = vtkUnsignedCharArray::SafeDownCast(
      AttributesOf(data, centering)->GetArray(vtkDataSetAttributes::GhostArrayName()));
  if (ghosts == nullptr || ghosts->GetNumberOfValues() != TuplesOf(data, centering)) return {};
  return {ghosts->GetPointer(0), static_cast<size_t>(ghosts->GetNumberOfValues())};
}

// Filters may leave wrong values in ghost layers.
Box PointsWithoutGhosts(vtkDataSet* data, const Grid& grid) {
  const std::span<const uint8_t> ghosts = GhostsOf(data, Centering::kCells);
  if (ghosts.empty()) return grid.PointBox();
  const Box cells = grid.Samples(Centering::kCells, grid.PointBox());
  Box own{cells.end, cells.begin};
  const uint8_t* mark = ghosts.data();
  ForEachIndex(cells, [&](const Index3& at) {
    if ((*mark++ & kDuplicate) != 0) return;
    for (int axis = 0; axis < 3; ++axis) {
      own.begin[axis] = std::min(own.begin[axis], at[axis]);
      own.end[axis] = std::max(own.end[axis], at[axis] + 2);
    }
  });
  return Intersection(own, grid.PointBox());
}

vtkSmartPointer<vtkDataArray> HidingMarks(vtkDataSet* data, const ArrayInfo& info) {
  const int64_t tuples = TuplesOf(data, info.centering);
  const std::span<const uint8_t> ghosts = GhostsOf(data, info.centering);
  auto marks = NewArray(info, tuples);
  auto* out = DataOf<uint8_t>(marks);
  for (int64_t at = 0; at < tuples; ++at) out[at] = ghosts.empty() ? 0 : ghosts[at] & ~kDuplicate;
  return marks;
}

vtkDataArray* PointsOf(vtkDataSet* data) {
  return vtkPointSet::SafeDownCast(data)->GetPoints()->GetData();
}

vtkDataArray* Require(vtkDataSet* data, const ArrayInfo& info) {
  vtkDataArray* array = info.IsCoordinates()
                            ? PointsOf(data)
                            : AttributesOf(data, info.centering)->GetArray(info.name.c_str());
  if (array == nullptr) throw Error("Input: the ", Describe(info), " is missing from some pieces.");
  const ScalarType type = DescribeArray(array, info.centering).type;
  const bool widens =
      info.type == ScalarType::kFloat64 && (type == ScalarType::kFloat32 || info.IsCoordinates());
  if ((type != info.type && !widens) || array->GetNumberOfComponents() != info.components) {
    throw Error("Input: the ", Describe(info), " changes its type or its number of components.");
  }
  if (array->GetNumberOfTuples() != TuplesOf(data, info.centering)) {
    throw Error("Input: the ", Describe(info), " has ", array->GetNumberOfTuples(),
                " values instead of ", TuplesOf(data, info.centering), ".");
  }
  return array;
}

}  // namespace

LocalGrid::LocalGrid(vtkDataSet* data) {
  const Grid stored = GridOf(data);
  const Box own = PointsWithoutGhosts(data, stored);
  if (own.Empty()) return;
  data_ = WithNamedArrays(data);
  stored_extent_ = stored.Extent();
  grid_ = Crop(stored, own);
}

std::array<Vec3, 8> LocalGrid::Corners() const {
  std::array<Vec3, 8> corners{};
  for (int corner = 0; corner < 8; ++corner) {
    Index3 at = grid_.first_index;
    for (int axis = 0; axis < 3; ++axis)
      at[axis] += (corner >> axis & 1) * (grid_.points[axis] - 1);
    data_->GetPoint(stored_extent_.OffsetOf(at), corners[corner].data());
  }
  return corners;
}

std::vector<ArrayInfo> LocalGrid::Arrays() const {
  std::vector<ArrayInfo> arrays;
  for (const Centering centering : kCenterings) {
    std::ranges::move(NumericArraysOf(data_, centering), std::back_inserter(arrays));
  }
  if (grid_.kind == GridKind::kCurvilinear) {
    const bool is_float = PointsOf(data_)->GetDataType() == VTK_FLOAT;
    arrays.push_back(
        {"", Centering::kPoints, is_float ? ScalarType::kFloat32 : ScalarType::kFloat64, 3});
  }
  return arrays;
}

std::vector<std::string> LocalGrid::OtherArrays() const {
  std::vector<std::string> notes;
  for (const Centering centering : kCenterings) NoteOtherArrays(data_, centering, notes);
  return notes;
}

uint8_t LocalGrid::GhostUseOf(Centering centering) const {
  if (Empty()) return 0;
  const std::span<const uint8_t> ghosts = GhostsOf(data_, centering);
  if (ghosts.empty()) return kGhostsMissing;
  uint8_t marks = 0;
  for (const uint8_t mark : ghosts) marks |= mark;
  return ((marks & kDuplicate) != 0 ? kGhostsDuplicate : 0) |
         ((marks & ~kDuplicate) != 0 ? kGhostsHide : 0);
}

Piece LocalGrid::PieceOf(uint32_t zone, const Index3& start, const std::vector<ArrayInfo>& arrays,
                         const std::function<bool(uint32_t)>& is_wanted, bool copy) const {
  auto kept = std::make_shared<std::vector<vtkSmartPointer<vtkDataArray>>>();
  Piece piece{zone,
              Shifted(grid_.FromExtent(stored_extent_), start),
              Shifted(grid_.PointBox(), start),
              {},
              kept};
  piece.arrays.resize(arrays.size());
  for (uint32_t at = 0; at < arrays.size(); ++at) {
    if (!is_wanted(at)) continue;
    const ArrayInfo& info = arrays[at];
    kept->push_back(IsGhostArray(info) ? HidingMarks(data_, info)
                                       : ContiguousAs(info, Require(data_, info), copy));
    piece.arrays[at] = DataOf(kept->back());
  }
  return piece;
}

}  // namespace sluice
