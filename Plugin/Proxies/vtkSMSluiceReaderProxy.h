/**
 * @class vtkSMSluiceReaderProxy
 * @brief A reader whose field on the globe is shown as a map when the camera is reset.
 *
 * With degrees beside metres, such a field is a needle along z, and would be a dot from above.
 * Fitting the camera to x and y alone suits all that is made from it too, unlike scaling it.
 */
#ifndef vtkSMSluiceReaderProxy_h
#define vtkSMSluiceReaderProxy_h

#include "vtkSluiceProxiesModule.h"

#include <vtkSMSourceProxy.h>
#include <vtkWeakPointer.h>

#include <vector>

class VTKSLUICEPROXIES_EXPORT vtkSMSluiceReaderProxy : public vtkSMSourceProxy
{
public:
  static vtkSMSluiceReaderProxy* New();
  vtkTypeMacro(vtkSMSluiceReaderProxy, vtkSMSourceProxy);

  vtkSMSluiceReaderProxy(const vtkSMSluiceReaderProxy&) = delete;
  void operator=(const vtkSMSluiceReaderProxy&) = delete;

  void AddConsumer(vtkSMProperty* property, vtkSMProxy* proxy) override;

protected:
  vtkSMSluiceReaderProxy() = default;
  ~vtkSMSluiceReaderProxy() override = default;

private:
  void FitCameraToMap(vtkObject* view, unsigned long event, void* unused);

  std::vector<vtkWeakPointer<vtkSMProxy>> WatchedViews;
};

#endif
