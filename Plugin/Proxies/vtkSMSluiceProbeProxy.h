/**
 * @class vtkSMSluiceProbeProxy
 * @brief Takes a probe out of the render views when OverTime turns its output into a table.
 *
 * ParaView chooses a representation once, and one of geometry reports errors when given a table.
 */
#ifndef vtkSMSluiceProbeProxy_h
#define vtkSMSluiceProbeProxy_h

#include "vtkSluiceProxiesModule.h"

#include <vtkSMSourceProxy.h>

class VTKSLUICEPROXIES_EXPORT vtkSMSluiceProbeProxy : public vtkSMSourceProxy
{
public:
  static vtkSMSluiceProbeProxy* New();
  vtkTypeMacro(vtkSMSluiceProbeProxy, vtkSMSourceProxy);

  vtkSMSluiceProbeProxy(const vtkSMSluiceProbeProxy&) = delete;
  void operator=(const vtkSMSluiceProbeProxy&) = delete;

  void UpdateVTKObjects() override;

protected:
  vtkSMSluiceProbeProxy() = default;
  ~vtkSMSluiceProbeProxy() override = default;
};

#endif
