/**
 * @class vtkSluiceGradient
 * @brief Adds the gradient of an array, and perhaps its vorticity, Q criterion and divergence.
 *
 * Choose the array with SetInputArrayToProcess(0, ...). Where the data has units, derivatives are
 * per metre.
 */
#ifndef vtkSluiceGradient_h
#define vtkSluiceGradient_h

#include "vtkSluiceDerivedSource.h"

#include <string>

class VTKSLUICEFIELDFILTERS_EXPORT vtkSluiceGradient : public vtkSluiceDerivedSource
{
public:
  static vtkSluiceGradient* New();
  vtkTypeMacro(vtkSluiceGradient, vtkSluiceDerivedSource);
  vtkSluiceGradient(const vtkSluiceGradient&) = delete;
  void operator=(const vtkSluiceGradient&) = delete;

  vtkSetStdStringFromCharMacro(ResultArrayName);
  vtkGetCharFromStdStringMacro(ResultArrayName);

  /// The last three add the arrays Vorticity, Q Criterion and Divergence.
  vtkSetMacro(ComputeGradient, bool);
  vtkGetMacro(ComputeGradient, bool);
  vtkSetMacro(ComputeVorticity, bool);
  vtkGetMacro(ComputeVorticity, bool);
  vtkSetMacro(ComputeQCriterion, bool);
  vtkGetMacro(ComputeQCriterion, bool);
  vtkSetMacro(ComputeDivergence, bool);
  vtkGetMacro(ComputeDivergence, bool);

protected:
  vtkSluiceGradient() = default;

  int RequestUpdateExtent(vtkInformation*, vtkInformationVector**, vtkInformationVector*) override;
  std::shared_ptr<const sluice::Derivation> NewDerivation(const sluice::Catalog& catalog) override;

private:
  std::string ResultArrayName = "Gradient";
  bool ComputeGradient = true;
  bool ComputeVorticity = false;
  bool ComputeQCriterion = false;
  bool ComputeDivergence = false;
};

#endif
