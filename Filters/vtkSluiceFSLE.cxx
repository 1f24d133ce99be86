#include "vtkSluiceFSLE.h"

#include "Core/Analyses/StretchHistory.h"
#include "Core/Base/Error.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluiceFSLE);

sluice::StretchRule vtkSluiceFSLE::Rule()
{
  if (!(this->SeparationFactor > 1 && std::isfinite(this->SeparationFactor)))
  {
    throw sluice::Error("SeparationFactor is ", this->SeparationFactor, "; it must be above 1.");
  }
  return { .separation_factor = this->SeparationFactor };
}
