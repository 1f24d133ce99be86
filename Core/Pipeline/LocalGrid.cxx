#include "Core/Pipeline/LocalGrid.h"

#include <vtkCompositeDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkUnsignedCharArray.h>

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

vtkDataArray* Require(vtkDataSet* data, const ArrayInfo& info) {
  vtkDataArray* array = AttributesOf(data, info.centering)->GetArray(info.name.c_str());
  if (array == nullptr) throw Error("Input: the ", Describe(info), " is missing from some pieces.");
  if (DescribeArray(array, info.centering).type != info.type ||
      array->GetNumberOfComponents() != info.components) {
    throw Error("Input: the ", Describe(info), " changes its type or its number of components.");
  }
  if (array->GetNumberOfTuples() != TuplesOf(data, info.centering)) {
    throw Error("Input: the ", Describe(info), " has ", array->GetNumberOfTuples(),
                " values instead of ", TuplesOf(data, info.centering), ".");
  }
  return array;
}

}  // namespace

bool IsGhostArray(const ArrayInfo& array) {
  return array.name == vtkDataSetAttributes::GhostArrayName() && array.type == ScalarType::kUInt8 &&
         array.components == 1;
}

LocalGrid::LocalGrid(vtkDataObject* data) {
  if (data != nullptr && !data->IsA("vtkDataSet") && !data->IsA("vtkCompositeDataSet")) {
    throw Error("Input is a ", data->GetClassName(),
                ", not a grid. Apply Resample To Image first.");
  }
  const std::vector<vtkDataSet*> leaves = NonEmptyLeaves(data);
  if (leaves.empty()) return;
  const Grid stored = GridOf(leaves[0]);
  if (leaves.size() > 1) {
    throw Error("Input has ", leaves.size(), " blocks, but Sluice needs a single grid. Apply ",
                "Resample To Image or Extract Block first.");
  }
  const Box own = PointsWithoutGhosts(leaves[0], stored);
  if (own.Empty()) return;
  data_ = leaves[0];
  stored_extent_ = stored.Extent();
  grid_ = Crop(stored, own);
}

std::vector<ArrayInfo> LocalGrid::Arrays() const {
  std::vector<ArrayInfo> arrays;
  for (const Centering centering : kCenterings) {
    vtkDataSetAttributes* attributes = AttributesOf(data_, centering);
    for (int at = 0; at < attributes->GetNumberOfArrays(); ++at) {
      vtkDataArray* array = attributes->GetArray(at);
      if (array == nullptr || array->GetName() == nullptr) continue;
      arrays.push_back(DescribeArray(array, centering));
      for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role) {
        if (attributes->GetAttribute(role) == array) arrays.back().roles |= 1U << role;
      }
    }
  }
  return arrays;
}

std::vector<std::string> LocalGrid::OtherArrays() const {
  std::vector<std::string> notes;
  for (const Centering centering : kCenterings) {
    vtkDataSetAttributes* attributes = AttributesOf(data_, centering);
    for (int at = 0; at < attributes->GetNumberOfArrays(); ++at) {
      const char* name = attributes->GetAbstractArray(at)->GetName();
      if (name == nullptr) {
        notes.emplace_back("An array has no name");
      } else if (attributes->GetArray(at) == nullptr) {
        notes.push_back(Text("The array ", Quoted(name), " does not hold numbers"));
      }
    }
  }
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

Piece LocalGrid::PieceOf(const Grid& whole, const std::vector<ArrayInfo>& arrays, bool copy) const {
  auto kept = std::make_shared<std::vector<vtkSmartPointer<vtkDataArray>>>();
  Piece piece{whole.FromExtent(stored_extent_), whole.FromExtent(grid_.Extent()), {}, kept};
  for (const ArrayInfo& info : arrays) {
    kept->push_back(IsGhostArray(info) ? HidingMarks(data_, info)
                                       : Contiguous(Require(data_, info), copy));
    piece.arrays.push_back(DataOf(kept->back()));
  }
  return piece;
}

}  // namespace sluice
