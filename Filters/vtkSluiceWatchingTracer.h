/**
 * @class vtkSluiceWatchingTracer
 * @brief A tracer that makes something of its particles' steps, and keeps no curves.
 */
#ifndef vtkSluiceWatchingTracer_h
#define vtkSluiceWatchingTracer_h

#include "vtkSluicePathTracer.h"

namespace sluice
{
class WatchedParticles;
}

class VTKSLUICEFILTERS_EXPORT vtkSluiceWatchingTracer : public vtkSluicePathTracer
{
public:
  vtkAbstractTypeMacro(vtkSluiceWatchingTracer, vtkSluicePathTracer);

  vtkSluiceWatchingTracer(const vtkSluiceWatchingTracer&) = delete;
  void operator=(const vtkSluiceWatchingTracer&) = delete;

protected:
  vtkSluiceWatchingTracer() = default;
  ~vtkSluiceWatchingTracer() override = default;

  void Follow(sluice::TraceRequest& request, sluice::SeedSet* seeds,
    const std::vector<sluice::Interval>& intervals) override;

  /// Both are collective, and have the field open. Show is given what Watch made.
  virtual std::unique_ptr<sluice::WatchedParticles> Watch(
    sluice::TraceRequest& request, sluice::SeedSet& seeds) = 0;
  virtual void Show(sluice::TraceRequest& request, const sluice::WatchedParticles& watched) = 0;
};

#endif
