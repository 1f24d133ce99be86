#include "vtkSMSluiceBoundsDomain.h"

#include <vtkObjectFactory.h>
#include <vtkPVDataInformation.h>

vtkStandardNewMacro(vtkSMSluiceBoundsDomain);

int vtkSMSluiceBoundsDomain::SetDefaultValues(vtkSMProperty* property, bool unchecked)
{
  vtkPVDataInformation* input = this->GetInputDataInformation("Input");
  const bool hasData = input != nullptr && input->GetBounds()[0] <= input->GetBounds()[1];
  return hasData ? this->Superclass::SetDefaultValues(property, unchecked) : 0;
}
