#include "vtkSluicePathlines.h"

#include "Filters/CurveOutput.h"
#include "Filters/TraceRequest.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluicePathlines);

vtkSluicePathlines::vtkSluicePathlines()
{
  this->SetNumberOfOutputPorts(2);
}

void vtkSluicePathlines::Follow(sluice::TraceRequest& request, sluice::SeedSet* seeds,
  const std::vector<sluice::Interval>& intervals)
{
  if (request.live == nullptr)
  {
    sluice::TraceAndWriteCurves(request, *seeds, intervals);
    return;
  }
  std::optional<sluice::LiveCurves>& curves = request.live->curves;
  if (seeds != nullptr)
  {
    sluice::CheckCurveNames(*request.field, request.options);
    curves.emplace(*request.field, std::move(seeds->seeds), seeds->releases, request.options);
  }
  sluice::WriteCurvesAndEnds(request, curves->Advance(*request.field, intervals), seeds != nullptr);
}
