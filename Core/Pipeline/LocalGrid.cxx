#include "Core/Pipeline/LocalGrid.h"

#include <vtkDataSetAttributes.h>
#include <vtkPointSet.h>
#include <vtkPoints.h>

#include "Core/Pipeline/LeafArrays.h"
#include "Core/Pipeline/NamedArrays.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkGrids.h"

namespace sluice {
namespace {

constexpr std::array kCenterings{Centering::kPoints, Centering::kCells};

// Filters may leave wrong values in ghost layers.
Box PointsWithoutGhosts(vtkDataSet* data, const Grid& grid) {
  const std::span<const uint8_t> ghosts = GhostsOf(data, Centering::kCells);
  if (ghosts.empty()) return grid.PointBox();
  const Box cells = grid.Samples(Centering::kCells, grid.PointBox());
  Box own{cells.end, cells.begin};
  const uint8_t* mark = ghosts.data();
  ForEachIndex(cells, [&](const Index3& at) {
    if ((*mark++ & vtkDataSetAttributes::DUPLICATECELL) != 0) return;
    for (int axis = 0; axis < 3; ++axis) {
      own.begin[axis] = std::min(own.begin[axis], at[axis]);
      own.end[axis] = std::max(own.end[axis], at[axis] + 2);
    }
  });
  return Intersection(own, grid.PointBox());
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
    const bool is_float = vtkPointSet::SafeDownCast(data_)->GetPoints()->GetDataType() == VTK_FLOAT;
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
    kept->push_back(ArrayOfLeaf(data_, arrays[at], copy));
    piece.arrays[at] = DataOf(kept->back());
  }
  return piece;
}

}  // namespace sluice
