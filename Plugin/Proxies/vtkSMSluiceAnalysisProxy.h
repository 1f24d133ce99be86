/**
 * @class vtkSMSluiceAnalysisProxy
 * @brief A filter that lists some of its input's times, and leaves the others in the scene.
 *
 * When a filter lists times of its own, ParaView takes them to replace those of its inputs. FTLE
 * lists only the times whose window fits in the data, and the scene would lose the rest.
 */
#ifndef vtkSMSluiceAnalysisProxy_h
#define vtkSMSluiceAnalysisProxy_h

#include "vtkSluiceProxiesModule.h"

#include <vtkSMSourceProxy.h>

class VTKSLUICEPROXIES_EXPORT vtkSMSluiceAnalysisProxy : public vtkSMSourceProxy
{
public:
  static vtkSMSluiceAnalysisProxy* New();
  vtkTypeMacro(vtkSMSluiceAnalysisProxy, vtkSMSourceProxy);

  vtkSMSluiceAnalysisProxy(const vtkSMSluiceAnalysisProxy&) = delete;
  void operator=(const vtkSMSluiceAnalysisProxy&) = delete;

protected:
  vtkSMSluiceAnalysisProxy() = default;
  ~vtkSMSluiceAnalysisProxy() override = default;

  void AddConsumer(vtkSMProperty* property, vtkSMProxy* proxy) override;
};

#endif
