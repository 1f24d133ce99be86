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
  else if (this->PassesRequests)
  {
    return this->Superclass::ForwardUpstream(request);
  }
  return 1;
}

// An abort that comes with the last report of progress is too late, and would stop the next update.
void vtkSluiceExecutive::ExecuteDataEnd(
  vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  this->Superclass::ExecuteDataEnd(request, inputs, outputs);
  this->Algorithm->AbortExecute = 0;
}
