#include "Core/Pipeline/NamedArrays.h"

#include <vtkDataSetAttributes.h>

#include "Core/Pipeline/VtkArrays.h"

namespace sluice {
namespace {

void NameArray(vtkDataSetAttributes* attributes, int index) {
  const int role = attributes->IsArrayAnAttribute(index);
  const std::string stem =
      role >= 0 ? vtkDataSetAttributes::GetAttributeTypeAsString(role) : "Unnamed";
  std::string name = stem;
  for (int count = 2; attributes->HasArray(name.c_str()) != 0; ++count) name = Text(stem, count);
  // The array itself belongs to the input, and must keep its name.
  const auto named = vtk::TakeSmartPointer(attributes->GetArray(index)->NewInstance());
  named->ShallowCopy(attributes->GetArray(index));
  named->SetName(name.c_str());
  attributes->RemoveArray(index);
  attributes->AddArray(named);
  if (role >= 0) attributes->SetActiveAttribute(name.c_str(), role);
}

}  // namespace

vtkSmartPointer<vtkDataSet> WithNamedArrays(vtkDataSet* data) {
  vtkSmartPointer<vtkDataSet> named = data;
  for (const Centering centering : {Centering::kPoints, Centering::kCells}) {
    for (int at = AttributesOf(data, centering)->GetNumberOfArrays() - 1; at >= 0; --at) {
      vtkDataArray* array = AttributesOf(named, centering)->GetArray(at);
      if (array == nullptr || (array->GetName() != nullptr && *array->GetName() != '\0')) continue;
      if (named == data) {
        named = vtk::TakeSmartPointer(data->NewInstance());
        named->ShallowCopy(data);
      }
      NameArray(AttributesOf(named, centering), at);
    }
  }
  return named;
}

}  // namespace sluice
