/**
 * @class vtkSluiceResidence
 * @brief How long particles stay in each cell of an image.
 *
 * The image is shared among the ranks, and has the cell arrays ResidenceTime and Concentration.
 */
#ifndef vtkSluiceResidence_h
#define vtkSluiceResidence_h

#include "vtkSluiceWatchingTracer.h"

namespace sluice
{
struct FieldSize;
}

class VTKSLUICEFILTERS_EXPORT vtkSluiceResidence : public vtkSluiceWatchingTracer
{
public:
  static vtkSluiceResidence* New();
  vtkTypeMacro(vtkSluiceResidence, vtkSluiceWatchingTracer);

  vtkSluiceResidence(const vtkSluiceResidence&) = delete;
  void operator=(const vtkSluiceResidence&) = delete;

  /// Inverted on all axes, the default, is the domain.
  vtkSetVector6Macro(SampleBounds, double);
  vtkGetVector6Macro(SampleBounds, double);

  /// Points on each axis; 0 follows the field's own resolution, and 1 sums along the axis.
  vtkSetVector3Macro(SampleDimensions, int);
  vtkGetVector3Macro(SampleDimensions, int);

protected:
  vtkSluiceResidence();
  ~vtkSluiceResidence() override;

  int FillOutputPortInformation(int port, vtkInformation* info) override;
  void Advertise(vtkInformation* output) override;
  std::unique_ptr<sluice::WatchedParticles> Watch(
    sluice::TraceRequest& request, sluice::SeedSet& seeds) override;
  void Show(sluice::TraceRequest& request, const sluice::WatchedParticles& watched) override;

private:
  std::unique_ptr<sluice::FieldSize> InputSize; // As it was when the output was last advertised.
  double SampleBounds[6] = { 1, -1, 1, -1, 1, -1 };
  int SampleDimensions[3] = { 0, 0, 0 };
};

#endif
