/**
 * @class vtkSluiceConnectivity
 * @brief How many particles get from each region to each, and how soon.
 *
 * The regions are the blocks of input 5. The output is a table, whose rows are all on rank 0.
 */
#ifndef vtkSluiceConnectivity_h
#define vtkSluiceConnectivity_h

#include "vtkSluiceWatchingTracer.h"

class VTKSLUICEFILTERS_EXPORT vtkSluiceConnectivity : public vtkSluiceWatchingTracer
{
public:
  static vtkSluiceConnectivity* New();
  vtkTypeMacro(vtkSluiceConnectivity, vtkSluiceWatchingTracer);

  vtkSluiceConnectivity(const vtkSluiceConnectivity&) = delete;
  void operator=(const vtkSluiceConnectivity&) = delete;

  void SetRegionsConnection(vtkAlgorithmOutput* regions);
  void RemoveRegions() { this->SetRegionsConnection(nullptr); }

protected:
  vtkSluiceConnectivity() = default;
  ~vtkSluiceConnectivity() override = default;

  int FillOutputPortInformation(int port, vtkInformation* info) override;
  void ReadSurfaces(sluice::TraceRequest& request, double time) override;
  std::unique_ptr<sluice::WatchedParticles> Watch(
    sluice::TraceRequest& request, sluice::SeedSet& seeds) override;
  void Show(sluice::TraceRequest& request, const sluice::WatchedParticles& watched) override;
};

#endif
