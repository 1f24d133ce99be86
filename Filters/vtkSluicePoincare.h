/**
 * @class vtkSluicePoincare
 * @brief Where particles cross a plane along its normal.
 *
 * The output has a vertex for each crossing, in order of particle and crossing.
 */
#ifndef vtkSluicePoincare_h
#define vtkSluicePoincare_h

#include "vtkSluiceWatchingTracer.h"

class VTKSLUICEFILTERS_EXPORT vtkSluicePoincare : public vtkSluiceWatchingTracer
{
public:
  static vtkSluicePoincare* New();
  vtkTypeMacro(vtkSluicePoincare, vtkSluiceWatchingTracer);

  vtkSluicePoincare(const vtkSluicePoincare&) = delete;
  void operator=(const vtkSluicePoincare&) = delete;

  vtkSetVector3Macro(Origin, double);
  vtkGetVector3Macro(Origin, double);
  vtkSetVector3Macro(Normal, double);
  vtkGetVector3Macro(Normal, double);

  /// A particle stops once it has made this many.
  vtkSetMacro(Crossings, int);
  vtkGetMacro(Crossings, int);

  /// Follows the streamlines of the pipeline's time, and not pathlines.
  vtkSetMacro(Frozen, bool);
  vtkGetMacro(Frozen, bool);

protected:
  vtkSluicePoincare() = default;
  ~vtkSluicePoincare() override = default;

  void Advertise(vtkInformation* output) override;
  bool AdvancesInTime() override { return !this->Frozen; }
  bool HasOwnLimit() override { return true; }
  void Trace(sluice::TraceRequest& request) override;
  std::unique_ptr<sluice::WatchedParticles> Watch(
    sluice::TraceRequest& request, sluice::SeedSet& seeds) override;
  void Show(sluice::TraceRequest& request, const sluice::WatchedParticles& watched) override;

private:
  double Origin[3] = { 0, 0, 0 };
  double Normal[3] = { 1, 0, 0 };
  int Crossings = 100;
  bool Frozen = false;
};

#endif
