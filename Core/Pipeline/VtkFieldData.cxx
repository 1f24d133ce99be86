#include "Core/Pipeline/VtkFieldData.h"

#include <vtkFieldData.h>
#include <vtkNew.h>
#include <vtkStringArray.h>

#include "Core/Pipeline/VtkArrays.h"

namespace sluice {
namespace {

constexpr int64_t kMaxFieldDataBytes = 64 * kMiB;

FieldValue ReadText(vtkStringArray* array) {
  FieldValue value{.info = {.name = array->GetName(), .components = array->GetNumberOfComponents()},
                   .is_text = true};
  for (vtkIdType at = 0; at < array->GetNumberOfValues(); ++at) {
    value.strings.push_back(array->GetValue(at));
  }
  return value;
}

FieldValue ReadNumbers(vtkDataArray* array) {
  const ArrayInfo info = DescribeArray(array, Centering::kPoints);
  const auto contiguous = ContiguousAs(info, array);
  const std::byte* tuples = DataOf(contiguous);
  return {info, {tuples, tuples + array->GetNumberOfTuples() * info.TupleBytes()}};
}

}  // namespace

std::vector<FieldValue> ReadFieldData(vtkFieldData* data) {
  std::vector<FieldValue> values;
  int64_t bytes = 0;
  for (int at = 0; data != nullptr && at < data->GetNumberOfArrays(); ++at) {
    vtkAbstractArray* array = data->GetAbstractArray(at);
    const std::string_view name = array->GetName() != nullptr ? array->GetName() : "";
    // These describe a read, not the data.
    if (name.empty() || name == "OriginReads" || name == "OriginBytes") continue;
    bytes += array->GetDataSize() * (array->IsNumeric() != 0 ? array->GetDataTypeSize() : 1);
    if (bytes > kMaxFieldDataBytes) {
      throw Error("Input has over ", kMaxFieldDataBytes / kMiB,
                  " MiB of field data in one step. Remove some with Pass Arrays.");
    }
    if (auto* text = vtkStringArray::SafeDownCast(array)) values.push_back(ReadText(text));
    if (auto* numbers = vtkDataArray::SafeDownCast(array)) values.push_back(ReadNumbers(numbers));
  }
  return values;
}

void WriteFieldData(const std::vector<FieldValue>& values, vtkFieldData* to) {
  for (const FieldValue& value : values) {
    if (value.is_text) {
      vtkNew<vtkStringArray> text;
      text->SetName(value.info.name.c_str());
      text->SetNumberOfComponents(value.info.components);
      for (const std::string& string : value.strings) text->InsertNextValue(string);
      to->AddArray(text);
      continue;
    }
    const auto array = NewArray(value.info, std::ssize(value.tuples) / value.info.TupleBytes());
    std::ranges::copy(value.tuples, DataOf(array));
    Attach(to, value.info, array);
  }
}

void AddCount(vtkFieldData* to, const char* name, int64_t value) {
  const auto array = NewArray(name, VTK_TYPE_INT64, 1, 1);
  *DataOf<vtkTypeInt64>(array) = value;
  to->AddArray(array);
}

void AddNumber(vtkFieldData* to, const char* name, double value) {
  const auto array = NewArray(name, VTK_DOUBLE, 1, 1);
  *DataOf<double>(array) = value;
  to->AddArray(array);
}

void AddReads(Communicator& ranks, int64_t reads, int64_t bytes, vtkFieldData* to) {
  AddCount(to, "OriginReads", SumOverRanks(ranks, reads));
  AddCount(to, "OriginBytes", SumOverRanks(ranks, bytes));
}

}  // namespace sluice
