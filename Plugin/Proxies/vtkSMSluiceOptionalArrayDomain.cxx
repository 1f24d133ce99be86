#include "vtkSMSluiceOptionalArrayDomain.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSMSluiceOptionalArrayDomain);

int vtkSMSluiceOptionalArrayDomain::ReadXMLAttributes(
  vtkSMProperty* property, vtkPVXMLElement* element)
{
  const int result = this->Superclass::ReadXMLAttributes(property, element);
  this->SetStrings({});
  return result;
}
