/**
 * @class vtkSluicePathlines
 * @brief Traces particles through the field as it changes.
 *
 * Output 0 has polylines, and output 1 a vertex for every particle.
 */
#ifndef vtkSluicePathlines_h
#define vtkSluicePathlines_h

#include "vtkSluicePathTracer.h"

class VTKSLUICEFILTERS_EXPORT vtkSluicePathlines : public vtkSluicePathTracer
{
public:
  static vtkSluicePathlines* New();
  vtkTypeMacro(vtkSluicePathlines, vtkSluicePathTracer);

  vtkSluicePathlines(const vtkSluicePathlines&) = delete;
  void operator=(const vtkSluicePathlines&) = delete;

protected:
  vtkSluicePathlines();
  ~vtkSluicePathlines() override = default;

  void Follow(sluice::TraceRequest& request, sluice::SeedSet* seeds,
    const std::vector<sluice::Interval>& intervals) override;
};

#endif
