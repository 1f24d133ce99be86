#include "vtkSMSluiceAnalysisProxy.h"

#include <vtkObjectFactory.h>
#include <vtkSMProxyProperty.h>

vtkStandardNewMacro(vtkSMSluiceAnalysisProxy);

// The time keeper suppresses a filter's inputs, then adds the filter to its sources, and then
// applies both changes. So this is called just in time to undo the first.
void vtkSMSluiceAnalysisProxy::AddConsumer(vtkSMProperty* property, vtkSMProxy* proxy)
{
  this->Superclass::AddConsumer(property, proxy);
  if (proxy == nullptr || !proxy->IsA("vtkSMTimeKeeperProxy") ||
    property != proxy->GetProperty("TimeSources"))
  {
    return;
  }
  auto* suppressed = vtkSMProxyProperty::SafeDownCast(proxy->GetProperty("SuppressedTimeSources"));
  for (unsigned int at = 0; suppressed != nullptr && at < this->GetNumberOfProducers(); ++at)
  {
    if (vtkSMProxy* input = this->GetProducerProxy(at))
    {
      suppressed->RemoveProxy(input->GetTrueParentProxy());
    }
  }
}
