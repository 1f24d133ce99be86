#include "vtkSluiceSlice.h"

#include "Core/Grid/ArrayNames.h"
#include "FieldFilters/Slicing.h"

#include <vtkObjectFactory.h>
#include <vtkPolyData.h>

vtkStandardNewMacro(vtkSluiceSlice);

void vtkSluiceSlice::Query(
  sluice::FieldInput& input, std::optional<double> time, vtkDataObject* output)
{
  input.Open(time, this->Arrays);
  sluice::CheckArrayNames(this->Arrays, input.offered(), "Arrays", "the input");
  sluice::Slice(input, { std::to_array(this->Origin), std::to_array(this->Normal) },
    input.ArraysNamed(this->Arrays), vtkPolyData::SafeDownCast(output));
}
