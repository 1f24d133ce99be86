#include "vtkSMSluiceIsovalueDomain.h"

#include <vtkObjectFactory.h>
#include <vtkSMProperty.h>
#include <vtkSMPropertyHelper.h>

vtkStandardNewMacro(vtkSMSluiceIsovalueDomain);

int vtkSMSluiceIsovalueDomain::SetDefaultValues(vtkSMProperty* property, bool useUnchecked)
{
  // There is an entry for each component and, if there are several, a last for the magnitude.
  const int count = static_cast<int>(this->GetNumberOfEntries());
  if (count == 0)
  {
    return 0;
  }
  vtkSMPropertyHelper component(property->GetParent(), "Component");
  component.SetUseUnchecked(useUnchecked);
  const int chosen = component.GetAsInt();
  const auto entry = static_cast<unsigned int>(chosen >= 0 && chosen < count ? chosen : count - 1);
  const double middle = (this->GetMinimum(entry) + this->GetMaximum(entry)) / 2;
  vtkSMPropertyHelper values(property);
  values.SetUseUnchecked(useUnchecked);
  values.Set(&middle, 1);
  return 1;
}
