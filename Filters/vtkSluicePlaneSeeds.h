/**
 * @class vtkSluicePlaneSeeds
 * @brief A grid of points on the part of a plane that is within a box.
 */
#ifndef vtkSluicePlaneSeeds_h
#define vtkSluicePlaneSeeds_h

#include "vtkSluiceFiltersModule.h"

#include <vtkPolyDataAlgorithm.h>

class VTKSLUICEFILTERS_EXPORT vtkSluicePlaneSeeds : public vtkPolyDataAlgorithm
{
public:
  static vtkSluicePlaneSeeds* New();
  vtkTypeMacro(vtkSluicePlaneSeeds, vtkPolyDataAlgorithm);
  vtkSluicePlaneSeeds(const vtkSluicePlaneSeeds&) = delete;
  void operator=(const vtkSluicePlaneSeeds&) = delete;

  vtkSetVector3Macro(Origin, double);
  vtkGetVector3Macro(Origin, double);
  vtkSetVector3Macro(Normal, double);
  vtkGetVector3Macro(Normal, double);
  vtkSetVector6Macro(Bounds, double);
  vtkGetVector6Macro(Bounds, double);

  /// About how many there are, if the plane crosses the whole box.
  vtkSetClampMacro(NumberOfPoints, int, 1, 100000000);
  vtkGetMacro(NumberOfPoints, int);

protected:
  vtkSluicePlaneSeeds() { this->SetNumberOfInputPorts(0); }

  int RequestData(vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs) override;

private:
  double Origin[3] = { 0, 0, 0 };
  double Normal[3] = { 1, 0, 0 };
  double Bounds[6] = { 0, -1, 0, -1, 0, -1 };
  int NumberOfPoints = 49;
};

#endif
