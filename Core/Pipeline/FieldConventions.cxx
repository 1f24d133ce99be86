#include "Core/Pipeline/FieldConventions.h"

#include <vtkDataArray.h>
#include <vtkDataObject.h>
#include <vtkFieldData.h>
#include <vtkStringArray.h>

#include "Core/Base/Error.h"

namespace sluice {
namespace {

std::string TextOf(vtkFieldData* data, const char* name) {
  auto* array = vtkStringArray::SafeDownCast(data->GetAbstractArray(name));
  return array != nullptr && array->GetNumberOfValues() > 0 ? array->GetValue(0) : std::string();
}

std::string RequiredText(vtkFieldData* data, const char* name) {
  if (data->GetArray(name) != nullptr)
    throw Error("Input: the field data ", Quoted(name), " must be text.");
  return TextOf(data, name);
}

// A `count` of 0 is any.
std::vector<double> NumbersOf(vtkFieldData* data, const char* name, vtkIdType count) {
  if (data->GetAbstractArray(name) == nullptr) return std::vector<double>(count);
  vtkDataArray* array = data->GetArray(name);
  if (array == nullptr || (count > 0 && array->GetNumberOfValues() != count)) {
    throw Error("Input: the field data ", Quoted(name), " must be ",
                count == 1   ? "a number."
                : count == 3 ? "three numbers."
                             : "numbers.");
  }
  std::vector<double> numbers;
  const int components = array->GetNumberOfComponents();
  for (vtkIdType at = 0; at < array->GetNumberOfValues(); ++at) {
    numbers.push_back(array->GetComponent(at / components, static_cast<int>(at % components)));
  }
  return numbers;
}

Coordinates CoordinatesOf(vtkFieldData* data) {
  const std::string name = RequiredText(data, "SluiceCoordinates");
  if (name.empty() || name == "Auto") return Coordinates::kAuto;
  if (name == "Cartesian") return Coordinates::kCartesian;
  if (name == "Geographic") return Coordinates::kGeographic;
  throw Error("Input: the field data \"SluiceCoordinates\" is ", Quoted(name),
              "; it must be Cartesian or Geographic.");
}

}  // namespace

Conventions ReadConventions(vtkFieldData* data) {
  if (data == nullptr) return {};
  const std::vector<double> period = NumbersOf(data, "SluicePeriod", 3);
  Conventions conventions{CoordinatesOf(data),
                          {period[0], period[1], period[2]},
                          RequiredText(data, "SluiceVerticalCoordinate"),
                          NumbersOf(data, "SluiceSecondsPerTimeUnit", 1)[0],
                          NumbersOf(data, "SluiceMetersPerLengthUnit", 1)[0],
                          NumbersOf(data, "SluiceFillValues", 0),
                          TextOf(data, "time_units"),
                          NumbersOf(data, "SluiceVerticalUnit", 1)[0],
                          NumbersOf(data, "SluiceZIsPressure", 1)[0] != 0};
  conventions.has_sea_surface = NumbersOf(data, "SluiceSeaSurface", 1)[0] != 0;
  std::vector<double> map_scale = NumbersOf(data, "SluiceMapScale", 0);
  std::vector<double> map_places = NumbersOf(data, "SluiceMapPlaces", 0);
  conventions.time_calendar = TextOf(data, "time_calendar");
  try {
    conventions.map_scale = MapScale(std::move(map_scale));
    conventions.map_places = MapPlaces(std::move(map_places));
    conventions.Check();
  } catch (const Error& failure) {
    throw Error("Input: the field data Sluice", failure.what());
  }
  return conventions;
}

Conventions ConventionsOfLeaf(vtkDataObject* whole, vtkDataObject* leaf) {
  const Conventions common = ReadConventions(whole->GetFieldData());
  return leaf == whole ? common : ReadConventions(leaf->GetFieldData()).Over(common);
}

}  // namespace sluice
