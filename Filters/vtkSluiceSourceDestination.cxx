#include "vtkSluiceSourceDestination.h"

#include "Filters/TraceRequest.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluiceSourceDestination);

void vtkSluiceSourceDestination::ChooseDestination(sluice::TraceRequest& request)
{
  std::optional<sluice::Bounds>& destination = request.options.destination;
  destination = sluice::ParseBounds(this->DestinationBounds, "DestinationBounds");
  if (!destination)
  {
    destination = sluice::ParseBox(this->BoxPosition, this->BoxLength);
  }
  if (!destination)
  {
    request.job.Warn("DestinationBounds is not set, so no path arrives.");
    request.options.record_every = 0;
  }
}

void vtkSluiceSourceDestination::Trace(sluice::TraceRequest& request)
{
  this->ChooseDestination(request);
  this->Superclass::Trace(request);
}

void vtkSluiceSourceDestination::TraceLive(sluice::TraceRequest& request)
{
  this->ChooseDestination(request);
  this->Superclass::TraceLive(request);
}
