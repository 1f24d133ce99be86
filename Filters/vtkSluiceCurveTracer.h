/**
 * @class vtkSluiceCurveTracer
 * @brief A tracer that follows particles from seeds, and gives their curves and their ends.
 *
 * The seeds are the points of input 1. Without one they are those of input 2, a widget's, which on
 * a flat grid are moved into its plane. Output 0 has polylines, and output 1 a vertex for every
 * particle.
 */
#ifndef vtkSluiceCurveTracer_h
#define vtkSluiceCurveTracer_h

#include "vtkSluiceTracer.h"

namespace sluice
{
struct Interval;
struct Releases;
}

class VTKSLUICEFILTERS_EXPORT vtkSluiceCurveTracer : public vtkSluiceTracer
{
public:
  vtkAbstractTypeMacro(vtkSluiceCurveTracer, vtkSluiceTracer);

  vtkSluiceCurveTracer(const vtkSluiceCurveTracer&) = delete;
  void operator=(const vtkSluiceCurveTracer&) = delete;

  void SetSeedSourceConnection(vtkAlgorithmOutput* seeds) { this->SetInputConnection(1, seeds); }
  void RemoveSeedSource() { this->SetInputConnection(1, nullptr); }

  /// 0 is no limit.
  vtkSetMacro(MaximumLength, double);
  vtkGetMacro(MaximumLength, double);

  /// Keeps every n-th point and both ends; 0 keeps only end points.
  vtkSetMacro(RecordEvery, vtkIdType);
  vtkGetMacro(RecordEvery, vtkIdType);

  /// Other arrays to interpolate along the curves and at the end points.
  void AddSampleArray(const char* name);
  void ClearSampleArrays();

protected:
  vtkSluiceCurveTracer();
  ~vtkSluiceCurveTracer() override = default;

  int FillOutputPortInformation(int port, vtkInformation* info) override;
  void FillOptions(sluice::TraceOptions& options) override;

  /// Opens the field at the first release, traces and fills both outputs.
  void TraceFromSeeds(sluice::TraceRequest& request, const sluice::Releases& releases,
    const std::vector<sluice::Interval>& intervals);

private:
  double MaximumLength = 0;
  vtkIdType RecordEvery = 1;
};

#endif
