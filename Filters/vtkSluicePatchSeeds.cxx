#include "vtkSluicePatchSeeds.h"

#include "Filters/PatchSeeds.h"

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluicePatchSeeds);

int vtkSluicePatchSeeds::RequestInformation(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs)
{
  // All ranks look for the patch together, so each must get the request. Without this key VTK runs
  // a source on the first rank alone.
  outputs->GetInformationObject(0)->Set(CAN_HANDLE_PIECE_REQUEST(), 1);
  return 1;
}

int vtkSluicePatchSeeds::RequestData(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs)
{
  sluice::AskForPatch({ this->Patch, this->NumberOfPoints }, vtkDataObject::GetData(outputs));
  return 1;
}
