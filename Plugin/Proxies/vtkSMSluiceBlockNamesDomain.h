/**
 * @class vtkSMSluiceBlockNamesDomain
 * @brief The names of an input's blocks of faces, with an inlet as the default.
 */
#ifndef vtkSMSluiceBlockNamesDomain_h
#define vtkSMSluiceBlockNamesDomain_h

#include "vtkSluiceProxiesModule.h"

#include <vtkSMStringListDomain.h>

class VTKSLUICEPROXIES_EXPORT vtkSMSluiceBlockNamesDomain : public vtkSMStringListDomain
{
public:
  static vtkSMSluiceBlockNamesDomain* New();
  vtkTypeMacro(vtkSMSluiceBlockNamesDomain, vtkSMStringListDomain);

  vtkSMSluiceBlockNamesDomain(const vtkSMSluiceBlockNamesDomain&) = delete;
  void operator=(const vtkSMSluiceBlockNamesDomain&) = delete;

  void Update(vtkSMProperty* requesting) override;

protected:
  vtkSMSluiceBlockNamesDomain() = default;
  ~vtkSMSluiceBlockNamesDomain() override = default;
};

#endif
