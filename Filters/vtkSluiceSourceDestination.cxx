#include "vtkSluiceSourceDestination.h"

#include "Filters/TraceRequest.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluiceSourceDestination);

void vtkSluiceSourceDestination::Trace(sluice::TraceRequest& request)
{
  request.options.destination = sluice::ParseBounds(this->DestinationBounds, "DestinationBounds");
  if (!request.options.destination)
  {
    request.job.Warn("DestinationBounds is not set, so no path arrives.");
    request.options.record_every = 0;
  }
  this->Superclass::Trace(request);
}
