#include "vtkSMSluiceSeedBoundsDomain.h"

#include <vtkObjectFactory.h>
#include <vtkPVDataInformation.h>
#include <vtkPVDataSetAttributesInformation.h>
#include <vtkSMPropertyHelper.h>

#include <algorithm>

vtkStandardNewMacro(vtkSMSluiceSeedBoundsDomain);

int vtkSMSluiceSeedBoundsDomain::SetDefaultValues(vtkSMProperty* property, bool unchecked)
{
  constexpr double mostDepth = 5;
  const int result = this->Superclass::SetDefaultValues(property, unchecked);
  vtkPVDataInformation* input = this->GetInputDataInformation("Input");
  if (result != 0 &&
    input->GetFieldDataInformation()->GetArrayInformation("SluiceSeaSurface") != nullptr)
  {
    const double top = std::min(this->GetMaximum(2), 0.0);
    vtkSMPropertyHelper point(property);
    point.SetUseUnchecked(unchecked);
    point.Set(2, top - std::min(mostDepth, (top - this->GetMinimum(2)) / 2));
  }
  return result;
}
