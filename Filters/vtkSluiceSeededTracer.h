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

#include <vtkSmartPointer.h>

#include <functional>

namespace sluice
{
struct Interval;
struct SeedSet;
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

  /// Surfaces in blocks, on input 4. End points then say which block each particle ended on.
  void SetBoundariesConnection(vtkAlgorithmOutput* boundaries);
  void RemoveBoundaries() { this->SetBoundariesConnection(nullptr); }

  /// 0 is no limit.
  vtkSetMacro(MaximumLength, double);
  vtkGetMacro(MaximumLength, double);

  /// A streamline this slow has stagnated; 0 is no limit. Other tracers warn if it is set.
  vtkSetMacro(TerminalSpeed, double);
  vtkGetMacro(TerminalSpeed, double);

  /// Keeps every n-th point of a curve and both ends; 0 keeps only end points.
  vtkSetMacro(RecordEvery, vtkIdType);
  vtkGetMacro(RecordEvery, vtkIdType);

  /// For curves, in place of RecordEvery: keeps the points at exactly this interval of age, and the
  /// end. 0 is off.
  vtkSetMacro(RecordInterval, double);
  vtkGetMacro(RecordInterval, double);

  /// Adds Vorticity, AngularVelocity, Rotation and Normals to curves.
  vtkSetMacro(ComputeVorticity, bool);
  vtkGetMacro(ComputeVorticity, bool);

  /// What the points of the seed source are. A depth is in metres.
  enum SeedCoordinateKinds
  {
    GRID,
    LON_LAT,
    LON_LAT_DEPTH
  };
  vtkSetClampMacro(SeedCoordinates, int, GRID, LON_LAT_DEPTH);
  vtkGetMacro(SeedCoordinates, int);

  /// For seeds that have only two coordinates: moves them into a flat grid's plane.
  vtkSetMacro(MoveSeedsIntoPlane, bool);
  vtkGetMacro(MoveSeedsIntoPlane, bool);

  /// Other arrays to interpolate where the particles are.
  void AddSampleArray(const char* name);
  void ClearSampleArrays();

protected:
  vtkSluiceSeededTracer() = default;
  ~vtkSluiceSeededTracer() override = default;

  int FillOutputPortInformation(int port, vtkInformation* info) override;
  vtkMTimeType GetSettingsTime() override;
  /// Collective. The seed input at `time`; with Live, as the pipeline has it now.
  vtkDataObject* UpdateSeeds(
    sluice::Upstream& source, const sluice::TraceRequest& request, double time);
  void FillOptions(sluice::TraceOptions& options) override;

  /// Collective. As UpdateSeeds, but for a patch it gives the points on that.
  vtkSmartPointer<vtkDataObject> SeedPoints(
    sluice::Upstream& source, const sluice::TraceRequest& request, double time);
  /// It says only what coordinates the seeds have.
  sluice::SeedSet EmptySeedSet();
  /// Collective, before the field is opened. The seeds with their arrays, and then ReadSurfaces.
  sluice::SeedSet ReadSeedSet(sluice::Upstream& source, sluice::TraceRequest& request, double time);
  /// Sets TraceRequest::surfaces: by default, to any Boundaries.
  virtual void ReadSurfaces(sluice::TraceRequest& request, double time);
  void ReadSurfacesOf(int port, const char* property, sluice::TraceRequest& request, double time);
  /// Calls `follow` with the field open, and frozen at the pipeline's time.
  void TraceFrozen(sluice::TraceRequest& request, const std::vector<int>& directions,
    const std::function<void(sluice::SeedSet&, const std::vector<sluice::Interval>&)>& follow);

  bool SeedsComeFromWidget();
  /// Collective. The widget, if it is in use and has yet to be given the bounds of the input.
  vtkAlgorithm* UnplacedWidget(const sluice::TraceRequest& request);
  int SeedPort() { return this->SeedsComeFromWidget() ? 2 : 1; }
  /// For tracers in time, where a particle at rest may move again.
  void WarnOfTerminalSpeed(sluice::TraceRequest& request) const;

  double TerminalSpeed = 0;

private:
  double MaximumLength = 0;
  vtkIdType RecordEvery = 1;
  double RecordInterval = 0;
  bool ComputeVorticity = false;
  int SeedCoordinates = GRID;
  bool MoveSeedsIntoPlane = false;
};

#endif
