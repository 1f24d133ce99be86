/**
 * @class vtkSluiceSlice
 * @brief Cuts a field with a plane, at full resolution.
 */
#ifndef vtkSluiceSlice_h
#define vtkSluiceSlice_h

#include "vtkSluiceQuery.h"

class VTKSLUICEFIELDFILTERS_EXPORT vtkSluiceSlice : public vtkSluiceQuery
{
public:
  static vtkSluiceSlice* New();
  vtkTypeMacro(vtkSluiceSlice, vtkSluiceQuery);
  vtkSluiceSlice(const vtkSluiceSlice&) = delete;
  void operator=(const vtkSluiceSlice&) = delete;

  vtkSetVector3Macro(Origin, double);
  vtkGetVector3Macro(Origin, double);
  vtkSetVector3Macro(Normal, double);
  vtkGetVector3Macro(Normal, double);

protected:
  vtkSluiceSlice() = default;

  void Query(sluice::FieldInput& input, std::optional<double> time, vtkDataObject* output) override;

private:
  double Origin[3] = { 0, 0, 0 };
  double Normal[3] = { 1, 0, 0 };
};

#endif
