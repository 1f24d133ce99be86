/**
 * @class vtkSMSluiceOptionalArrayDomain
 * @brief The arrays of an input that may be absent, after an entry for none.
 *
 * Before it has an input, ParaView's own domain lists that entry without the details that the panel
 * asks for about each. So this one starts with an empty list.
 */
#ifndef vtkSMSluiceOptionalArrayDomain_h
#define vtkSMSluiceOptionalArrayDomain_h

#include "vtkSluiceProxiesModule.h"

#include <vtkSMArrayListDomain.h>

class VTKSLUICEPROXIES_EXPORT vtkSMSluiceOptionalArrayDomain : public vtkSMArrayListDomain
{
public:
  static vtkSMSluiceOptionalArrayDomain* New();
  vtkTypeMacro(vtkSMSluiceOptionalArrayDomain, vtkSMArrayListDomain);

  vtkSMSluiceOptionalArrayDomain(const vtkSMSluiceOptionalArrayDomain&) = delete;
  void operator=(const vtkSMSluiceOptionalArrayDomain&) = delete;

protected:
  vtkSMSluiceOptionalArrayDomain() = default;
  ~vtkSMSluiceOptionalArrayDomain() override = default;

  int ReadXMLAttributes(vtkSMProperty* property, vtkPVXMLElement* element) override;
};

#endif
