/**
 * @class vtkSluiceContour
 * @brief Finds the surfaces on which an array has given values, at full resolution.
 *
 * Choose the array with SetInputArrayToProcess(0, ...); the default is the active scalars.
 */
#ifndef vtkSluiceContour_h
#define vtkSluiceContour_h

#include "vtkSluiceQuery.h"

class VTKSLUICEFIELDFILTERS_EXPORT vtkSluiceContour : public vtkSluiceQuery
{
public:
  static vtkSluiceContour* New();
  vtkTypeMacro(vtkSluiceContour, vtkSluiceQuery);
  vtkSluiceContour(const vtkSluiceContour&) = delete;
  void operator=(const vtkSluiceContour&) = delete;

  void AddIsosurface(double value);
  void ClearIsosurfaces();

  /// Of an array that has several; -1 is the magnitude.
  vtkSetMacro(Component, int);
  vtkGetMacro(Component, int);

protected:
  vtkSluiceContour() = default;

  void Query(sluice::FieldInput& input, std::optional<double> time, vtkDataObject* output) override;

private:
  std::vector<double> Isosurfaces;
  int Component = -1;
};

#endif
