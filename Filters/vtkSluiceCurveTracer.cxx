#include "vtkSluiceCurveTracer.h"

#include "Core/Pipeline/SeedInput.h"
#include "Filters/CurveOutput.h"
#include "Filters/TraceRequest.h"

vtkSluiceCurveTracer::vtkSluiceCurveTracer()
{
  this->SetNumberOfOutputPorts(2);
}

void vtkSluiceCurveTracer::TraceFromSeeds(sluice::TraceRequest& request,
  const sluice::Releases& releases, const std::vector<sluice::Interval>& intervals)
{
  const double start = releases.times[0];
  sluice::Upstream source(request.job, this, this->SeedPort(), "SeedSource");
  std::vector<sluice::Seed> seeds = sluice::ReadSeeds(request.job, source.Update(start));

  sluice::FlowField& field = request.Open(start, releases.directions[0]);
  sluice::CheckOutputNames(
    field, { "IntegrationTime", "SeedIds", "ReleaseTime", "Steps", "ReasonForTermination" });
  if (this->SeedsComeFromWidget())
  {
    for (sluice::Seed& seed : seeds)
    {
      seed.point = field.domain().OntoFlatAxes(seed.point);
    }
  }
  sluice::TracedCurves curves =
    sluice::TraceCurves(field, std::move(seeds), releases, intervals, request.options);
  request.job.Together(
    [&]
    {
      sluice::WriteCurves(field, curves, vtkPolyData::GetData(request.outputs, 0));
      sluice::WriteEndPoints(field, curves, vtkPolyData::GetData(request.outputs, 1));
    });
  request.Close();
  source.RestoreData();
}
