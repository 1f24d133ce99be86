/**
 * @class vtkSluicePatchSeeds
 * @brief As a tracer's input 2, seeds a block of that tracer's own input.
 */
#ifndef vtkSluicePatchSeeds_h
#define vtkSluicePatchSeeds_h

#include "vtkSluiceFiltersModule.h"

#include <vtkPolyDataAlgorithm.h>

#include <string>

class VTKSLUICEFILTERS_EXPORT vtkSluicePatchSeeds : public vtkPolyDataAlgorithm
{
public:
  static vtkSluicePatchSeeds* New();
  vtkTypeMacro(vtkSluicePatchSeeds, vtkPolyDataAlgorithm);
  vtkSluicePatchSeeds(const vtkSluicePatchSeeds&) = delete;
  void operator=(const vtkSluicePatchSeeds&) = delete;

  /// The block's name. Empty is the one that has "inlet" in it.
  vtkSetStdStringFromCharMacro(Patch);
  vtkGetCharFromStdStringMacro(Patch);

  /// The most seeds; 0 is one for each face.
  vtkSetMacro(NumberOfPoints, int);
  vtkGetMacro(NumberOfPoints, int);

protected:
  vtkSluicePatchSeeds() { this->SetNumberOfInputPorts(0); }

  int RequestInformation(
    vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs) override;
  int RequestData(vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs) override;

private:
  std::string Patch;
  int NumberOfPoints = 48;
};

#endif
