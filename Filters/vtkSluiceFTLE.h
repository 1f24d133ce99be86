/**
 * @class vtkSluiceFTLE
 * @brief The finite-time Lyapunov exponent, from the pipeline's time for Duration.
 *
 * The output is an image, shared among the ranks, with the point arrays FTLE, FlowMap and Valid.
 * It advertises the time steps whose window fits in the data.
 */
#ifndef vtkSluiceFTLE_h
#define vtkSluiceFTLE_h

#include "vtkSluiceTracer.h"

class VTKSLUICEFILTERS_EXPORT vtkSluiceFTLE : public vtkSluiceTracer
{
public:
  static vtkSluiceFTLE* New();
  vtkTypeMacro(vtkSluiceFTLE, vtkSluiceTracer);

  vtkSluiceFTLE(const vtkSluiceFTLE&) = delete;
  void operator=(const vtkSluiceFTLE&) = delete;

  /// A box or a plane. Inverted on all axes, the default, is the domain.
  vtkSetVector6Macro(SampleBounds, double);
  vtkGetVector6Macro(SampleBounds, double);

  /// Points on each axis; 0 follows the field's own resolution.
  vtkSetVector3Macro(SampleDimensions, int);
  vtkGetVector3Macro(SampleDimensions, int);

protected:
  vtkSluiceFTLE();
  ~vtkSluiceFTLE() override = default;

  int FillOutputPortInformation(int port, vtkInformation* info) override;
  void Advertise(vtkInformation* output) override;
  void Trace(sluice::TraceRequest& request) override;

private:
  double SampleBounds[6] = { 1, -1, 1, -1, 1, -1 };
  int SampleDimensions[3] = { 0, 0, 0 };
};

#endif
