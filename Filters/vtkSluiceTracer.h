/**
 * @class vtkSluiceTracer
 * @brief What all of Sluice's tracers share: the field, the integrator and the statistics.
 *
 * Input 0 is a paged source, attached directly, or any image or rectilinear grid. Choose its
 * velocity with SetInputArrayToProcess(0, ...); the default is the active vectors.
 *
 * An update is collective over the global controller. After a failure, the outputs are empty on
 * every rank and GetErrorCode() is not zero.
 */
#ifndef vtkSluiceTracer_h
#define vtkSluiceTracer_h

#include "vtkSluiceFiltersModule.h"

#include <vtkAlgorithm.h>

#include <string>
#include <vector>

namespace sluice
{
struct TraceOptions;
struct TraceRequest;
}

class VTKSLUICEFILTERS_EXPORT vtkSluiceTracer : public vtkAlgorithm
{
public:
  vtkAbstractTypeMacro(vtkSluiceTracer, vtkAlgorithm);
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

  /// A time; 0 chooses it from the cell's size and speed. For RK45, the largest step.
  vtkSetMacro(StepSize, double);
  vtkGetMacro(StepSize, double);

  /// The error per step for RK45, in cells.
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

  /// For the pages of ordinary input, in MiB. A paged source has its own.
  vtkSetMacro(MemoryBudget, double);
  vtkGetMacro(MemoryBudget, double);

  /// 0 uses the cores this rank may use.
  vtkSetMacro(Threads, int);
  vtkGetMacro(Threads, int);

  vtkTypeBool ProcessRequest(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;

protected:
  vtkSluiceTracer();
  ~vtkSluiceTracer() override = default;

  vtkExecutive* CreateDefaultExecutive() override;
  int FillInputPortInformation(int port, vtkInformation* info) override;

  /// Adjusts an output's information, which starts with the input's times. It may throw
  /// sluice::Error for anything that Trace also throws for.
  virtual void Advertise(vtkInformation* output);

  /// Fills the outputs, through TraceRequest::Open. Throws sluice::Error on all ranks.
  virtual void Trace(sluice::TraceRequest& request) = 0;

  /// Subclasses add their own options.
  virtual void FillOptions(sluice::TraceOptions& options);

  /// 1 or -1. Throws sluice::Error for BOTH.
  int SingleDirection() const;

  int Direction = FORWARD;
  vtkIdType MaximumSteps = 0;
  std::vector<std::string> SampleArrays;
  bool OutputHasVelocity = true;

private:
  void Execute(vtkInformation* request, vtkInformationVector* outputs);

  int Integrator = RK4;
  double StepSize = 0;
  double Tolerance = 1e-6;
  double Duration = 0;
  double MemoryBudget = 1024;
  int Threads = 0;
};

#endif
