#include "FieldFilters/Leaves.h"

#include <vtkCompositeDataIterator.h>
#include <vtkCompositeDataSet.h>
#include <vtkDataArray.h>
#include <vtkFieldData.h>
#include <vtkIdList.h>
#include <vtkNew.h>

namespace sluice {

vtkSmartPointer<vtkDataObject> CopyOfLeaves(vtkDataObject* data, std::string_view property) {
  auto* tree = vtkCompositeDataSet::SafeDownCast(data);
  if (tree == nullptr && vtkDataSet::SafeDownCast(data) == nullptr)
    throw Error(property, " has a ", data != nullptr ? data->GetClassName() : "null",
                ", which has no points.");
  auto copy = vtk::TakeSmartPointer(data->NewInstance());
  if (tree == nullptr) {
    copy->ShallowCopy(data);
    return copy;
  }
  auto* blocks = vtkCompositeDataSet::SafeDownCast(copy);
  blocks->CopyStructure(tree);
  blocks->GetFieldData()->ShallowCopy(tree->GetFieldData());
  for (auto leaf = vtk::TakeSmartPointer(tree->NewIterator()); leaf->IsDoneWithTraversal() == 0;
       leaf->GoToNextItem())
    blocks->SetDataSet(leaf, CopyOfLeaves(leaf->GetCurrentDataObject(), property));
  return copy;
}

// A data set may build its cells the first time that one is asked for.
LeafPlaces::LeafPlaces(vtkDataSet* leaf, Centering centering, vtkDataArray* heights)
    : leaf_(leaf), centering_(centering), heights_(heights) {
  if (size() > 0) (void)Run(0, 1);
}

int64_t LeafPlaces::size() const {
  return centering_ == Centering::kPoints ? leaf_->GetNumberOfPoints() : leaf_->GetNumberOfCells();
}

Vec3 LeafPlaces::PointAt(vtkIdType point) const {
  Vec3 place{};
  leaf_->GetPoint(point, place.data());
  if (heights_ != nullptr) heights_->GetTuple(point, &place[2]);
  return place;
}

std::vector<Vec3> LeafPlaces::Run(int64_t first, int64_t count) const {
  std::vector<Vec3> places(count);
  vtkNew<vtkIdList> corners;
  for (int64_t at = 0; at < count; ++at) {
    if (centering_ == Centering::kPoints) {
      places[at] = PointAt(first + at);
      continue;
    }
    leaf_->GetCellPoints(first + at, corners);
    for (const vtkIdType corner : *corners) places[at] = places[at] + PointAt(corner);
    places[at] = (1 / static_cast<double>(corners->GetNumberOfIds())) * places[at];
  }
  return places;
}

}  // namespace sluice
