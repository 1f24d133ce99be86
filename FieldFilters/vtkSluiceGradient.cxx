#include "vtkSluiceGradient.h"

#include "Core/Pipeline/Lineage.h"
#include "FieldFilters/ChosenArray.h"
#include "FieldFilters/Differentiation.h"

#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

vtkStandardNewMacro(vtkSluiceGradient);

int vtkSluiceGradient::RequestUpdateExtent(
  vtkInformation*, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  using Pipeline = vtkStreamingDemandDrivenPipeline;
  vtkInformation* output = outputs->GetInformationObject(0);
  if (sluice::DirectPagedSource(this) == nullptr && Pipeline::GetUpdateNumberOfPieces(output) > 1)
  {
    inputs[0]->GetInformationObject(0)->Set(
      Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS(), Pipeline::GetUpdateGhostLevel(output) + 1);
  }
  return 1;
}

std::shared_ptr<const sluice::Derivation> vtkSluiceGradient::NewDerivation(
  const sluice::Catalog& catalog)
{
  using Part = sluice::GradientPart;
  sluice::GradientOptions options{ sluice::ChosenArray(this) };
  const auto add = [&](bool isWanted, Part part, const std::string& name)
  {
    if (isWanted)
    {
      options.parts.emplace_back(part, name);
    }
  };
  add(this->ComputeGradient, Part::kGradient, this->ResultArrayName);
  add(this->ComputeVorticity, Part::kVorticity, "Vorticity");
  add(this->ComputeQCriterion, Part::kQCriterion, "Q Criterion");
  add(this->ComputeDivergence, Part::kDivergence, "Divergence");
  return sluice::NewDifferentiation(catalog, options);
}
