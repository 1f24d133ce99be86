#include "Core/Pipeline/VtkArrays.h"

#include <vtkCellData.h>
#include <vtkDataSet.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPointSet.h>

#include <new>

#include "Core/Base/Memory.h"
#include "Core/Pipeline/RangedArrays.h"

namespace sluice {
namespace {

// In the order of ScalarType.
constexpr std::array kPlainVtkTypes{
    VTK_TYPE_INT8,   VTK_TYPE_UINT8, VTK_TYPE_INT16,  VTK_TYPE_UINT16,  VTK_TYPE_INT32,
    VTK_TYPE_UINT32, VTK_TYPE_INT64, VTK_TYPE_UINT64, VTK_TYPE_FLOAT32, VTK_TYPE_FLOAT64};

std::optional<ScalarType> ScalarTypeOf(int vtk_type) {
  switch (vtk_type) {
    case VTK_BIT: return ScalarType::kUInt8;
    case VTK_CHAR: return std::is_signed_v<char> ? ScalarType::kInt8 : ScalarType::kUInt8;
    case VTK_LONG: return sizeof(long) == 8 ? ScalarType::kInt64 : ScalarType::kInt32;
    case VTK_UNSIGNED_LONG: return sizeof(long) == 8 ? ScalarType::kUInt64 : ScalarType::kUInt32;
    case VTK_ID_TYPE: return sizeof(vtkIdType) == 8 ? ScalarType::kInt64 : ScalarType::kInt32;
    default: break;
  }
  const auto* plain = std::ranges::find(kPlainVtkTypes, vtk_type);
  if (plain == kPlainVtkTypes.end()) return std::nullopt;
  return static_cast<ScalarType>(plain - kPlainVtkTypes.begin() + 1);
}

// The type it was written with, if that means the same on this machine.
int VtkTypeOf(const ArrayInfo& info) {
  if (info.vtk_type != VTK_BIT && ScalarTypeOf(info.vtk_type) == info.type) return info.vtk_type;
  return kPlainVtkTypes[static_cast<int>(info.type) - 1];
}

vtkSmartPointer<vtkDataArray> CopyAs(int vtk_type, vtkDataArray* array) {
  auto copy = vtkSmartPointer<vtkDataArray>::Take(vtkDataArray::CreateDataArray(vtk_type));
  copy->DeepCopy(array);
  copy->SetName(array->GetName());
  if (copy->GetNumberOfValues() != array->GetNumberOfValues()) throw std::bad_alloc();
  return copy;
}

}  // namespace

vtkDataSetAttributes* AttributesOf(vtkDataSet* data, Centering centering) {
  if (centering == Centering::kCells) return data->GetCellData();
  return data->GetPointData();
}

ArrayInfo DescribeArray(vtkDataArray* array, Centering centering) {
  ArrayInfo info{array->GetName() != nullptr ? array->GetName() : "", centering,
                 ScalarTypeOf(array->GetDataType()).value_or(ScalarType::kFloat64),
                 array->GetNumberOfComponents(), array->GetDataType()};
  if (info.components > kMaxComponents) {
    throw Error("The ", Describe(info), " has ", info.components, " components; the limit is ",
                kMaxComponents, ". Remove it with Pass Arrays.");
  }
  for (int component = 0; array->HasAComponentName() && component < info.components; ++component) {
    const char* name = array->GetComponentName(component);
    info.component_names.emplace_back(name != nullptr ? name : "");
  }
  return info;
}

std::vector<ArrayInfo> NumericArraysOf(vtkDataSet* data, Centering centering) {
  std::vector<ArrayInfo> arrays;
  vtkDataSetAttributes* attributes = AttributesOf(data, centering);
  for (int at = 0; at < attributes->GetNumberOfArrays(); ++at) {
    vtkDataArray* array = attributes->GetArray(at);
    if (array == nullptr || array->GetName() == nullptr || *array->GetName() == '\0') continue;
    arrays.push_back(DescribeArray(array, centering));
    for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role) {
      if (attributes->GetAttribute(role) == array) arrays.back().roles |= 1U << role;
    }
  }
  return arrays;
}

void NoteOtherArrays(vtkDataSet* data, Centering centering, std::vector<std::string>& notes) {
  vtkDataSetAttributes* attributes = AttributesOf(data, centering);
  for (int at = 0; at < attributes->GetNumberOfArrays(); ++at) {
    const char* name = attributes->GetAbstractArray(at)->GetName();
    if (name == nullptr || *name == '\0') {
      notes.emplace_back("An array has no name");
    } else if (attributes->GetArray(at) == nullptr) {
      notes.push_back(Text("The array ", Quoted(name), " does not hold numbers"));
    }
  }
}

vtkSmartPointer<vtkDataArray> ContiguousAs(const ArrayInfo& info, vtkDataArray* array,
                                           bool always_copy) {
  const bool is_alike =
      array->GetDataType() != VTK_BIT && ScalarTypeOf(array->GetDataType()) == info.type;
  if (!always_copy && is_alike && array->HasStandardMemoryLayout()) return array;
  return CopyAs(VtkTypeOf(info), array);
}

vtkSmartPointer<vtkDataArray> NewArray(const ArrayInfo& info, int64_t tuples) {
  auto array = NewArray(info.name, VtkTypeOf(info), info.components, tuples);
  for (int component = 0; component < std::ssize(info.component_names); ++component) {
    const std::string& name = info.component_names[component];
    if (!name.empty()) array->SetComponentName(component, name.c_str());
  }
  return array;
}

vtkSmartPointer<vtkDataArray> NewArray(const std::string& name, int vtk_type, int components,
                                       int64_t tuples) {
  auto array = NewRangedArray(vtk_type);
  if (!name.empty()) array->SetName(name.c_str());
  array->SetNumberOfComponents(components);
  array->SetNumberOfTuples(tuples);
  if (array->GetNumberOfTuples() != tuples) throw std::bad_alloc();
  PreferHugePages(DataOf(array), tuples * components * array->GetDataTypeSize());
  return array;
}

void Attach(vtkFieldData* to, const ArrayInfo& info, vtkDataArray* array) {
  const int index = to->AddArray(info.vtk_type == VTK_BIT ? CopyAs(VTK_BIT, array).Get() : array);
  auto* attributes = vtkDataSetAttributes::SafeDownCast(to);
  for (int role = 0; attributes != nullptr && role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role) {
    if ((info.roles >> role & 1) != 0) attributes->SetActiveAttribute(index, role);
  }
}

void AttachToDataSet(vtkDataSet* to, const ArrayInfo& info, vtkDataArray* array) {
  if (!info.IsCoordinates()) return Attach(AttributesOf(to, info.centering), info, array);
  vtkNew<vtkPoints> coordinates;
  coordinates->SetData(array);
  vtkPointSet::SafeDownCast(to)->SetPoints(coordinates);
}

}  // namespace sluice
