#include "vtkSluiceCalculator.h"

#include "FieldFilters/Calculation.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluiceCalculator);

std::shared_ptr<const sluice::Derivation> vtkSluiceCalculator::NewDerivation(
  const sluice::Catalog& catalog)
{
  sluice::CalculationOptions options{ this->Function, this->ResultArrayName, std::nullopt,
    this->ResultArrayType == VTK_FLOAT ? sluice::ScalarType::kFloat32
                                       : sluice::ScalarType::kFloat64,
    this->ReplacementValue };
  if (this->AttributeType != AUTOMATIC)
  {
    options.centering = static_cast<sluice::Centering>(this->AttributeType);
  }
  return sluice::NewCalculation(catalog, options);
}
