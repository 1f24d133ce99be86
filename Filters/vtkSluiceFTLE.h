/**
 * @class vtkSluiceFTLE
 * @brief The finite-time Lyapunov exponent, from the pipeline's time for Duration.
 *
 * The output is an image, shared among the ranks, with the point arrays FTLE, FlowMap and Valid.
 * It advertises the time steps whose window fits in the data.
 *
 * With Live, it shows the window that closed last, at the time of its start. Field data
 * WindowsClosed counts them, and the image is empty while that is 0.
 */
#ifndef vtkSluiceFTLE_h
#define vtkSluiceFTLE_h

#include "vtkSluiceTracer.h"

namespace sluice
{
struct FieldSize;
struct StretchRule;
}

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

  /// The box to sample while SampleBounds is unset: a corner, and the lengths from there.
  vtkSetMacro(UseBox, bool);
  vtkGetMacro(UseBox, bool);
  vtkSetVector3Macro(BoxPosition, double);
  vtkGetVector3Macro(BoxPosition, double);
  vtkSetVector3Macro(BoxLength, double);
  vtkGetVector3Macro(BoxLength, double);

  /// The default Duration for this input, and the longest that suits it.
  double* GetDurationRange() VTK_SIZEHINT(2);

  /// Points on each axis; 0 follows the field's own resolution.
  vtkSetVector3Macro(SampleDimensions, int);
  vtkGetVector3Macro(SampleDimensions, int);

  /// With Live, the time between the starts of windows; 0 starts each as the last one closes.
  vtkSetMacro(WindowInterval, double);
  vtkGetMacro(WindowInterval, double);

  /// A sample whose particles leave the domain gets the exponent of the time that they all stayed.
  vtkSetMacro(KeepLeavingParticles, bool);
  vtkGetMacro(KeepLeavingParticles, bool);

protected:
  vtkSluiceFTLE();
  ~vtkSluiceFTLE() override;

  int FillOutputPortInformation(int port, vtkInformation* info) override;
  void Advertise(vtkInformation* output) override;
  void FillOptions(sluice::TraceOptions& options) override;
  /// Throws sluice::Error, naming the property.
  virtual sluice::StretchRule Rule();
  void Trace(sluice::TraceRequest& request) override;
  void TraceLive(sluice::TraceRequest& request) override;

private:
  std::unique_ptr<sluice::FieldSize> InputSize; // As it was when the output was last advertised.
  double SampleBounds[6] = { 1, -1, 1, -1, 1, -1 };
  int SampleDimensions[3] = { 0, 0, 0 };
  double WindowInterval = 0;
  bool KeepLeavingParticles = false;
  bool UseBox = false;
  double BoxPosition[3] = { 0, 0, 0 };
  double BoxLength[3] = { -1, -1, -1 };
  double DurationRange[2] = { 0, 0 };
};

#endif
