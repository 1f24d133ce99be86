/**
 * @class vtkSluiceTracer
 * @brief What all of Sluice's tracers share: the field, the integrator and the statistics.
 *
 * Input 0 is a paged source, attached directly, or any grid or mesh. Choose its
 * velocity with SetInputArrayToProcess(0, ...); the default is the active vectors.
 *
 * An update is collective over the global controller. After a failure, the outputs are empty on
 * every rank and GetErrorCode() is not zero.
 */
#ifndef vtkSluiceTracer_h
#define vtkSluiceTracer_h

#include "vtkSluicePhysics.h"

#include <deque>
#include <memory>

namespace sluice
{
struct Conventions;
struct InputMemory;
class Job;
struct LiveRun;
struct TraceOptions;
struct TraceRequest;
}

class VTKSLUICEFILTERS_EXPORT vtkSluiceTracer : public vtkSluicePhysics
{
public:
  vtkAbstractTypeMacro(vtkSluiceTracer, vtkSluicePhysics);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  vtkSluiceTracer(const vtkSluiceTracer&) = delete;
  void operator=(const vtkSluiceTracer&) = delete;

  enum Integrators
  {
    RK2 = 0,
    RK4 = 1,
    RK45 = 2
  };
  vtkSetClampMacro(Integrator, int, RK2, RK45);
  vtkGetMacro(Integrator, int);

  /// For cell vectors: CONSTANT in each cell, or LINEAR between means at the points. AUTOMATIC
  /// keeps the fluxes of a staggered grid, is CONSTANT on other structured grids, and is else
  /// LINEAR.
  enum Interpolations
  {
    AUTOMATIC = 0,
    CONSTANT = 1,
    LINEAR = 2,
    CUBIC = 3
  };
  vtkSetClampMacro(Interpolation, int, AUTOMATIC, CUBIC);
  vtkGetMacro(Interpolation, int);

  /// CUBIC, in space or in time, needs one image or rectilinear grid.
  enum TimeInterpolations
  {
    LINEAR_IN_TIME = 0,
    CUBIC_IN_TIME = 1
  };
  vtkSetClampMacro(TimeInterpolation, int, LINEAR_IN_TIME, CUBIC_IN_TIME);
  vtkGetMacro(TimeInterpolation, int);

  /// A time; 0 chooses each step from its error. For RK45, the largest step.
  vtkSetMacro(StepSize, double);
  vtkGetMacro(StepSize, double);

  /// The error per step, in cells, for RK45 or a StepSize of 0.
  vtkSetMacro(Tolerance, double);
  vtkGetMacro(Tolerance, double);

  /// BOTH is for streamlines only.
  enum Directions
  {
    FORWARD = 0,
    BACKWARD = 1,
    BOTH = 2
  };
  vtkSetClampMacro(Direction, int, FORWARD, BOTH);
  vtkGetMacro(Direction, int);

  /// Limits for each particle; 0 is none.
  vtkSetMacro(Duration, double);
  vtkGetMacro(Duration, double);
  vtkSetMacro(MaximumSteps, vtkIdType);
  vtkGetMacro(MaximumSteps, vtkIdType);

  /// The length of the period in x, y and z. 0 wraps only a global longitude, or as the source's
  /// metadata says; negative never wraps.
  vtkSetVector3Macro(Period, double);
  vtkGetVector3Macro(Period, double);

  /// AUTO follows the source's metadata. GEOGRAPHIC is degrees, with velocity in m/s.
  enum CoordinateKinds
  {
    AUTO = 0,
    CARTESIAN = 1,
    GEOGRAPHIC = 2
  };
  vtkSetClampMacro(Coordinates, int, AUTO, GEOGRAPHIC);
  vtkGetMacro(Coordinates, int);

  /// The point array that gives the heights of a layered grid. Empty follows the source's metadata.
  /// It is input array 1.
  void SetVerticalCoordinate(const char* name);

  /// The data repeats with this period; 0 is off.
  vtkSetMacro(TimePeriod, double);
  vtkGetMacro(TimePeriod, double);

  /// For velocity in m/s. 0 follows the source's metadata, and is otherwise 1.
  vtkSetMacro(SecondsPerTimeUnit, double);
  vtkGetMacro(SecondsPerTimeUnit, double);
  vtkSetMacro(MetersPerLengthUnit, double);
  vtkGetMacro(MetersPerLengthUnit, double);

  /// Values that stand for missing data, beside those that always do.
  void AddFillValue(double value);
  void ClearFillValues();

  /// Advances with each new time step, and never asks for an earlier one. The run starts again if
  /// time goes back or a property changes. A repeated time changes nothing.
  vtkSetMacro(Live, bool);
  vtkGetMacro(Live, bool);

  /// For the pages of in-memory input, in MiB. A paged source has its own.
  vtkSetMacro(MemoryBudget, double);
  vtkGetMacro(MemoryBudget, double);

  /// 0 uses the cores this rank may use.
  vtkSetMacro(Threads, int);
  vtkGetMacro(Threads, int);

  vtkTypeBool ProcessRequest(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;

protected:
  vtkSluiceTracer();
  ~vtkSluiceTracer() override;

  vtkExecutive* CreateDefaultExecutive() override;
  int FillInputPortInformation(int port, vtkInformation* info) override;

  /// Adjusts an output's information, which starts with the input's times. It may throw
  /// sluice::Error for anything that Trace also throws for.
  virtual void Advertise(vtkInformation* output);

  /// Fills the outputs, through TraceRequest::Open. Throws sluice::Error on all ranks.
  virtual void Trace(sluice::TraceRequest& request) = 0;

  /// As Trace, for a tracer that advances in time with Live on. It uses TraceRequest::OpenLive.
  virtual void TraceLive(sluice::TraceRequest&) {}
  virtual bool AdvancesInTime() { return true; }
  /// When the properties that a live run depends on last changed.
  virtual vtkMTimeType GetSettingsTime() { return this->GetMTime(); }

  /// Subclasses add their own options.
  virtual void FillOptions(sluice::TraceOptions& options);

  /// The conventions that the tracer's own properties give.
  sluice::Conventions OwnConventions();

  /// 1 or -1. Throws sluice::Error for BOTH.
  int SingleDirection() const;

  int Direction = FORWARD;
  vtkIdType MaximumSteps = 0;
  std::vector<std::string> SampleArrays;
  bool OutputHasVelocity = true;

private:
  void Run(sluice::Job& job, vtkInformation* request, vtkInformationVector* outputs);
  void RunOnce(sluice::Job& job, vtkInformation* request, vtkInformationVector* outputs);
  void AdvanceRun(sluice::TraceRequest& request);
  void Finish(sluice::TraceRequest& request);

  std::unique_ptr<sluice::LiveRun> CurrentRun;
  vtkMTimeType RunSettingsTime = 0;
  std::unique_ptr<sluice::InputMemory> Memory;
  std::unique_ptr<std::deque<sluice::InputMemory>> DriftMemories;
  vtkMTimeType MemoryTime = 0;
  int Interpolation = AUTOMATIC;
  int TimeInterpolation = LINEAR_IN_TIME;
  bool Live = false;
  int Integrator = RK4;
  double StepSize = 0;
  double Tolerance = 1e-3;
  double Duration = 0;
  double Period[3] = { 0, 0, 0 };
  int Coordinates = AUTO;
  double TimePeriod = 0;
  double SecondsPerTimeUnit = 0;
  double MetersPerLengthUnit = 0;
  std::vector<double> FillValues;
  double MemoryBudget = 1024;
  int Threads = 0;
};

#endif
