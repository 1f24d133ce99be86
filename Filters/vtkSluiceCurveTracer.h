/**
 * @class vtkSluiceCurveTracer
 * @brief A tracer that follows particles from seeds, and gives their curves and their ends.
 *
 * Output 0 has polylines, and output 1 a vertex for every particle.
 */
#ifndef vtkSluiceCurveTracer_h
#define vtkSluiceCurveTracer_h

#include "vtkSluiceSeededTracer.h"

namespace sluice
{
struct Interval;
struct Releases;
}

class VTKSLUICEFILTERS_EXPORT vtkSluiceCurveTracer : public vtkSluiceSeededTracer
{
public:
  vtkAbstractTypeMacro(vtkSluiceCurveTracer, vtkSluiceSeededTracer);

  vtkSluiceCurveTracer(const vtkSluiceCurveTracer&) = delete;
  void operator=(const vtkSluiceCurveTracer&) = delete;

protected:
  vtkSluiceCurveTracer();
  ~vtkSluiceCurveTracer() override = default;

  /// Opens the field at the first release, traces and fills both outputs.
  void TraceFromSeeds(sluice::TraceRequest& request, const sluice::Releases& releases,
    const std::vector<sluice::Interval>& intervals);

  /// As TraceFromSeeds, for the next time step of a live run that has started.
  void AdvanceFromSeeds(sluice::TraceRequest& request, const sluice::Releases& releases);
};

#endif
