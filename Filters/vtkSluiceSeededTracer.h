/**
 * @class vtkSluiceSeededTracer
 * @brief A tracer whose particles start from seeds.
 *
 * The seeds come from input 1. Without one they come from input 2, a widget's, and on a flat grid
 * are moved into its plane.
 */
#ifndef vtkSluiceSeededTracer_h
#define vtkSluiceSeededTracer_h

#include "vtkSluiceTracer.h"

namespace sluice
{
class Upstream;
}

class VTKSLUICEFILTERS_EXPORT vtkSluiceSeededTracer : public vtkSluiceTracer
{
public:
  vtkAbstractTypeMacro(vtkSluiceSeededTracer, vtkSluiceTracer);

  vtkSluiceSeededTracer(const vtkSluiceSeededTracer&) = delete;
  void operator=(const vtkSluiceSeededTracer&) = delete;

  void SetSeedSourceConnection(vtkAlgorithmOutput* seeds) { this->SetInputConnection(1, seeds); }
  void RemoveSeedSource() { this->SetInputConnection(1, nullptr); }

  /// 0 is no limit.
  vtkSetMacro(MaximumLength, double);
  vtkGetMacro(MaximumLength, double);

  /// A streamline this slow has stagnated; 0 is no limit. Other tracers warn if it is set.
  vtkSetMacro(TerminalSpeed, double);
  vtkGetMacro(TerminalSpeed, double);

  /// Keeps every n-th point of a curve and both ends; 0 keeps only end points.
  vtkSetMacro(RecordEvery, vtkIdType);
  vtkGetMacro(RecordEvery, vtkIdType);

  /// Other arrays to interpolate where the particles are.
  void AddSampleArray(const char* name);
  void ClearSampleArrays();

protected:
  vtkSluiceSeededTracer();
  ~vtkSluiceSeededTracer() override = default;

  int FillOutputPortInformation(int port, vtkInformation* info) override;
  vtkMTimeType GetSettingsTime() override;
  /// Collective. The seed input at `time`; with Live, as the pipeline has it now.
  vtkDataObject* UpdateSeeds(
    sluice::Upstream& source, const sluice::TraceRequest& request, double time);
  void FillOptions(sluice::TraceOptions& options) override;

  bool SeedsComeFromWidget();
  int SeedPort() { return this->SeedsComeFromWidget() ? 2 : 1; }
  /// For tracers in time, where a particle at rest may move again.
  void WarnOfTerminalSpeed(sluice::TraceRequest& request) const;

  double TerminalSpeed = 0;

private:
  double MaximumLength = 0;
  vtkIdType RecordEvery = 1;
};

#endif
