#include "vtkSluicePatchSeeds.h"

#include "Filters/PatchSeeds.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluicePatchSeeds);

int vtkSluicePatchSeeds::RequestData(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs)
{
  sluice::AskForPatch({ this->Patch, this->NumberOfPoints }, vtkDataObject::GetData(outputs));
  return 1;
}
