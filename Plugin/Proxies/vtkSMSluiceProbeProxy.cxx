#include "vtkSMSluiceProbeProxy.h"

#include <vtkObjectFactory.h>
#include <vtkSMPropertyHelper.h>

vtkStandardNewMacro(vtkSMSluiceProbeProxy);

void vtkSMSluiceProbeProxy::UpdateVTKObjects()
{
  if (vtkSMPropertyHelper(this, "OverTime").GetAsInt() != 0)
  {
    for (unsigned int at = 0; at < this->GetNumberOfConsumers(); ++at)
    {
      vtkSMProxy* consumer = this->GetConsumerProxy(at);
      if (consumer != nullptr && consumer->IsA("vtkSMPVRepresentationProxy"))
      {
        vtkSMPropertyHelper(consumer, "Visibility").Set(0);
        consumer->UpdateProperty("Visibility");
      }
    }
  }
  this->Superclass::UpdateVTKObjects();
}
