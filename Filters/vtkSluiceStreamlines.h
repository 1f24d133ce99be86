/**
 * @class vtkSluiceStreamlines
 * @brief Traces the field as it is at the pipeline's time.
 *
 * Between two stored times, the field is interpolated.
 */
#ifndef vtkSluiceStreamlines_h
#define vtkSluiceStreamlines_h

#include "vtkSluiceCurveTracer.h"

class VTKSLUICEFILTERS_EXPORT vtkSluiceStreamlines : public vtkSluiceCurveTracer
{
public:
  static vtkSluiceStreamlines* New();
  vtkTypeMacro(vtkSluiceStreamlines, vtkSluiceCurveTracer);

  vtkSluiceStreamlines(const vtkSluiceStreamlines&) = delete;
  void operator=(const vtkSluiceStreamlines&) = delete;

protected:
  vtkSluiceStreamlines() = default;
  ~vtkSluiceStreamlines() override = default;

  void FillOptions(sluice::TraceOptions& options) override;
  bool AdvancesInTime() override { return false; }
  void Trace(sluice::TraceRequest& request) override;
};

#endif
