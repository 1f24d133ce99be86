/**
 * @class vtkSluiceSourceDestination
 * @brief Finds the pathlines that reach a box.
 *
 * Output 0 has those paths, each ending where it enters. Output 1 tells every particle's fate.
 */
#ifndef vtkSluiceSourceDestination_h
#define vtkSluiceSourceDestination_h

#include "vtkSluicePathlines.h"

class VTKSLUICEFILTERS_EXPORT vtkSluiceSourceDestination : public vtkSluicePathlines
{
public:
  static vtkSluiceSourceDestination* New();
  vtkTypeMacro(vtkSluiceSourceDestination, vtkSluicePathlines);

  vtkSluiceSourceDestination(const vtkSluiceSourceDestination&) = delete;
  void operator=(const vtkSluiceSourceDestination&) = delete;

  /// It may have no thickness. Inverted on all axes, the default, is unset.
  vtkSetVector6Macro(DestinationBounds, double);
  vtkGetVector6Macro(DestinationBounds, double);

  /// The box to reach while DestinationBounds is unset: a corner, and the lengths from there. If
  /// those are all negative too, nothing arrives.
  vtkSetVector3Macro(BoxPosition, double);
  vtkGetVector3Macro(BoxPosition, double);
  vtkSetVector3Macro(BoxLength, double);
  vtkGetVector3Macro(BoxLength, double);

protected:
  vtkSluiceSourceDestination() = default;
  ~vtkSluiceSourceDestination() override = default;

  void Trace(sluice::TraceRequest& request) override;
  void TraceLive(sluice::TraceRequest& request) override;

private:
  void ChooseDestination(sluice::TraceRequest& request);

  double DestinationBounds[6] = { 1, -1, 1, -1, 1, -1 };
  double BoxPosition[3] = { 0, 0, 0 };
  double BoxLength[3] = { -1, -1, -1 };
};

#endif
