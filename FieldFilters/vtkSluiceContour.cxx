#include "vtkSluiceContour.h"

#include "FieldFilters/ChosenArray.h"
#include "FieldFilters/Contouring.h"

#include <vtkObjectFactory.h>
#include <vtkPolyData.h>

vtkStandardNewMacro(vtkSluiceContour);

void vtkSluiceContour::AddIsosurface(double value)
{
  this->Isosurfaces.push_back(value);
  this->Modified();
}

void vtkSluiceContour::ClearIsosurfaces()
{
  this->Isosurfaces.clear();
  this->Modified();
}

void vtkSluiceContour::Query(
  sluice::FieldInput& input, std::optional<double> time, vtkDataObject* output)
{
  const sluice::NamedArray chosen = sluice::ChosenArray(this);
  std::vector<std::string> names = this->Arrays;
  names.push_back(chosen.name);
  input.Open(
    time, this->Arrays.empty() || chosen.name.empty() ? std::vector<std::string>() : names);
  sluice::CheckArrayNames(this->Arrays, input.offered(), "Arrays", "the input");
  const sluice::ArrayInfo& by = input.offered()[chosen.In(input.offered(), "ContourBy")];
  const uint32_t array = *sluice::FindArray(input.catalog().arrays, by.name, by.centering);
  std::vector<uint32_t> arrays = input.ArraysNamed(this->Arrays);
  if (std::ranges::count(arrays, array) == 0)
  {
    arrays.push_back(array);
  }
  sluice::Contour(input, { array, this->Component, this->Isosurfaces }, arrays,
    vtkPolyData::SafeDownCast(output));
}
