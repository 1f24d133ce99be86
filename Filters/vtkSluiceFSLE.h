/**
 * @class vtkSluiceFSLE
 * @brief The finite-size Lyapunov exponent, from the pipeline's time for at most Duration.
 *
 * The output is an image like that of vtkSluiceFTLE, with the point arrays FSLE and Valid.
 */
#ifndef vtkSluiceFSLE_h
#define vtkSluiceFSLE_h

#include "vtkSluiceFTLE.h"

class VTKSLUICEFILTERS_EXPORT vtkSluiceFSLE : public vtkSluiceFTLE
{
public:
  static vtkSluiceFSLE* New();
  vtkTypeMacro(vtkSluiceFSLE, vtkSluiceFTLE);

  vtkSluiceFSLE(const vtkSluiceFSLE&) = delete;
  void operator=(const vtkSluiceFSLE&) = delete;

  /// How many times as far apart neighbouring particles must get.
  vtkSetMacro(SeparationFactor, double);
  vtkGetMacro(SeparationFactor, double);

protected:
  vtkSluiceFSLE() = default;
  ~vtkSluiceFSLE() override = default;

  sluice::StretchRule Rule() override;

private:
  double SeparationFactor = 2;
};

#endif
