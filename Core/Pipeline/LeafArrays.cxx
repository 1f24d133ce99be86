#include "Core/Pipeline/LeafArrays.h"

#include <vtkDataSetAttributes.h>
#include <vtkPointSet.h>
#include <vtkPoints.h>
#include <vtkUnsignedCharArray.h>

#include "Core/Grid/Masks.h"
#include "Core/Pipeline/VtkArrays.h"

namespace sluice {
namespace {

// The same bit marks points and cells.
constexpr uint8_t kDuplicate = vtkDataSetAttributes::DUPLICATECELL;

int64_t TuplesOf(vtkDataSet* data, Centering centering) {
  return centering == Centering::kPoints ? data->GetNumberOfPoints() : data->GetNumberOfCells();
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

std::span<const uint8_t> GhostsOf(vtkDataSet* data, Centering centering) {
  auto* ghosts = vtkUnsignedCharArray::SafeDownCast(
      AttributesOf(data, centering)->GetArray(vtkDataSetAttributes::GhostArrayName()));
  if (ghosts == nullptr || ghosts->GetNumberOfValues() != TuplesOf(data, centering)) return {};
  return {ghosts->GetPointer(0), static_cast<size_t>(ghosts->GetNumberOfValues())};
}

uint8_t GhostUseOf(vtkDataSet* data, Centering centering) {
  const std::span<const uint8_t> ghosts = GhostsOf(data, centering);
  if (ghosts.empty()) return kGhostsMissing;
  uint8_t marks = 0;
  for (const uint8_t mark : ghosts) marks |= mark;
  return ((marks & kDuplicate) != 0 ? kGhostsDuplicate : 0) |
         ((marks & ~kDuplicate) != 0 ? kGhostsHide : 0);
}

vtkSmartPointer<vtkDataArray> ArrayOfLeaf(vtkDataSet* data, const ArrayInfo& info, bool copy) {
  return IsGhostArray(info) ? HidingMarks(data, info)
                            : ContiguousAs(info, Require(data, info), copy);
}

bool IncludeArray(const ArrayInfo& array, std::vector<ArrayInfo>& arrays) {
  const auto known = FindArray(arrays, array.name, array.centering);
  if (!known) {
    arrays.push_back(array);
  } else if (ArrayInfo& first = arrays[*known];
             first.type == ScalarType::kFloat32 && array.type == ScalarType::kFloat64) {
    first.type = array.type;
    first.vtk_type = array.vtk_type;
  }
  return !known;
}

}  // namespace sluice
