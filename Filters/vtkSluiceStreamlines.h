/**
 * @class vtkSluiceStreamlines
 * @brief Traces the field as it is at the pipeline's time.
 *
 * Between two stored times, the field is interpolated.
 *
 * Output 0 has polylines, and output 1 a vertex for every particle.
 */
#ifndef vtkSluiceStreamlines_h
#define vtkSluiceStreamlines_h

#include "vtkSluiceSeededTracer.h"

class VTKSLUICEFILTERS_EXPORT vtkSluiceStreamlines : public vtkSluiceSeededTracer
{
public:
  static vtkSluiceStreamlines* New();
  vtkTypeMacro(vtkSluiceStreamlines, vtkSluiceSeededTracer);

  vtkSluiceStreamlines(const vtkSluiceStreamlines&) = delete;
  void operator=(const vtkSluiceStreamlines&) = delete;

protected:
  vtkSluiceStreamlines();
  ~vtkSluiceStreamlines() override = default;

  void FillOptions(sluice::TraceOptions& options) override;
  bool AdvancesInTime() override { return false; }
  void Trace(sluice::TraceRequest& request) override;
};

#endif
