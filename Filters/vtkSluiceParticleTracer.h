/**
 * @class vtkSluiceParticleTracer
 * @brief The particles at the pipeline's time, and on output 1 their trails.
 *
 * Playing forward goes on from the last time shown, and gives what a jump would.
 */
#ifndef vtkSluiceParticleTracer_h
#define vtkSluiceParticleTracer_h

#include "vtkSluicePathTracer.h"

namespace sluice
{
class Animation;
}

class VTKSLUICEFILTERS_EXPORT vtkSluiceParticleTracer : public vtkSluicePathTracer
{
public:
  static vtkSluiceParticleTracer* New();
  vtkTypeMacro(vtkSluiceParticleTracer, vtkSluicePathTracer);

  vtkSluiceParticleTracer(const vtkSluiceParticleTracer&) = delete;
  void operator=(const vtkSluiceParticleTracer&) = delete;

  /// A time; 0 keeps no trails.
  vtkSetMacro(TrailLength, double);
  vtkGetMacro(TrailLength, double);

protected:
  vtkSluiceParticleTracer();
  ~vtkSluiceParticleTracer() override;

  void Advertise(vtkInformation* output) override;
  bool HasOwnLimit() override { return true; }
  void Trace(sluice::TraceRequest& request) override;
  void Follow(sluice::TraceRequest& request, sluice::SeedSet* seeds,
    const std::vector<sluice::Interval>& intervals) override;

private:
  double TimeToShow(const sluice::TraceRequest& request, double start) const;
  /// With the field open. The animation is kept only if this succeeds.
  void ShowAndKeep(sluice::TraceRequest& request, std::unique_ptr<sluice::Animation> animation);

  std::unique_ptr<sluice::Animation> Kept;
  vtkMTimeType KeptPipelineTime = 0;
  double TrailLength = 0;
};

#endif
