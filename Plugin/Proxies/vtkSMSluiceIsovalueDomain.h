/**
 * @class vtkSMSluiceIsovalueDomain
 * @brief Starts a contour in the middle of the range of the component or magnitude that it cuts.
 *
 * ParaView's domain starts from the first component, whose values the magnitude may never take.
 */
#ifndef vtkSMSluiceIsovalueDomain_h
#define vtkSMSluiceIsovalueDomain_h

#include "vtkSluiceProxiesModule.h"

#include <vtkSMArrayRangeDomain.h>

class VTKSLUICEPROXIES_EXPORT vtkSMSluiceIsovalueDomain : public vtkSMArrayRangeDomain
{
public:
  static vtkSMSluiceIsovalueDomain* New();
  vtkTypeMacro(vtkSMSluiceIsovalueDomain, vtkSMArrayRangeDomain);

  vtkSMSluiceIsovalueDomain(const vtkSMSluiceIsovalueDomain&) = delete;
  void operator=(const vtkSMSluiceIsovalueDomain&) = delete;

  int SetDefaultValues(vtkSMProperty* property, bool useUnchecked) override;

protected:
  vtkSMSluiceIsovalueDomain() = default;
  ~vtkSMSluiceIsovalueDomain() override = default;
};

#endif
