#include "vtkSMSluiceBoundsDomain.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSMSluiceBoundsDomain);

int vtkSMSluiceBoundsDomain::SetDefaultValues(vtkSMProperty* property, bool unchecked)
{
  const bool has_data = this->GetMinimum(0) <= this->GetMaximum(0);
  return has_data ? this->Superclass::SetDefaultValues(property, unchecked) : 0;
}
