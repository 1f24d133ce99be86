/**
 * @class vtkSluiceExecutive
 * @brief Runs an algorithm that updates its own inputs.
 *
 * Sluice's tracers and writers ask for the times and extents they need as they go, and ask a paged
 * source for no data at all. So this executive passes no request for data upstream. It also runs
 * its algorithm when something upstream has failed, since the other ranks are waiting for it.
 */
#ifndef vtkSluiceExecutive_h
#define vtkSluiceExecutive_h

#include "vtkSluicePipelineModule.h"

#include <vtkCompositeDataPipeline.h>

class VTKSLUICEPIPELINE_EXPORT vtkSluiceExecutive : public vtkCompositeDataPipeline
{
public:
  static vtkSluiceExecutive* New();
  vtkTypeMacro(vtkSluiceExecutive, vtkCompositeDataPipeline);

  vtkSluiceExecutive(const vtkSluiceExecutive&) = delete;
  void operator=(const vtkSluiceExecutive&) = delete;

  /// With this on it is an ordinary executive, for an algorithm that only pages some inputs.
  void SetPassesRequests(bool passes) { this->PassesRequests = passes; }

protected:
  vtkSluiceExecutive() = default;
  ~vtkSluiceExecutive() override = default;

  using vtkCompositeDataPipeline::ForwardUpstream;
  int ForwardUpstream(vtkInformation* request) override;
  void ExecuteDataEnd(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;

private:
  bool PassesRequests = false;
};

#endif
