#include "vtkSluiceExecutive.h"

#include <vtkInformation.h>
#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluiceExecutive);

int vtkSluiceExecutive::ForwardUpstream(vtkInformation* request)
{
  if (request->Has(REQUEST_DATA_OBJECT()) || request->Has(REQUEST_INFORMATION()))
  {
    // A failure comes up again when the algorithm updates that input.
    this->Superclass::ForwardUpstream(request);
  }
  return 1;
}
