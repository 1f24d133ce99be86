#include "vtkSluiceCurveTracer.h"

#include "Core/Analyses/Unstarted.h"
#include "Core/Pipeline/SeedInput.h"
#include "Filters/CurveOutput.h"
#include "Filters/TraceRequest.h"

namespace
{
void PrepareSeeds(sluice::FlowField& field, bool fromWidget, std::vector<sluice::Seed>& seeds)
{
  sluice::CheckOutputNames(
    field, { "IntegrationTime", "SeedIds", "ReleaseTime", "Steps", "ReasonForTermination" });
  for (sluice::Seed& seed : seeds)
  {
    seed.point = fromWidget ? field.geometry().OntoFlatAxes(seed.point) : seed.point;
  }
}

void WriteBothOutputs(sluice::TraceRequest& request, sluice::TracedCurves curves, bool isFirst)
{
  if (isFirst)
  {
    sluice::SeedTally tally;
    for (const sluice::Particle& particle : curves.particles)
    {
      tally.Add(particle, request.field->PlaceOf(particle));
    }
    tally.WarnIfNoneStarted(*request.field, "SeedSource");
  }
  request.job.Together(
    [&]
    {
      sluice::WriteCurves(*request.field, curves, vtkPolyData::GetData(request.outputs, 0));
      sluice::WriteEndPoints(*request.field, curves, vtkPolyData::GetData(request.outputs, 1));
    });
}
}

vtkSluiceCurveTracer::vtkSluiceCurveTracer()
{
  this->SetNumberOfOutputPorts(2);
}

void vtkSluiceCurveTracer::TraceFromSeeds(sluice::TraceRequest& request,
  const sluice::Releases& releases, const std::vector<sluice::Interval>& intervals)
{
  const double start = releases.times[0];
  sluice::Upstream source(request.job, this, this->SeedPort(), "SeedSource");
  std::vector<sluice::Seed> seeds =
    sluice::ReadSeeds(request.job, this->UpdateSeeds(source, request, start));
  sluice::FlowField& field = request.Open(start, releases.directions[0]);
  PrepareSeeds(field, this->SeedsComeFromWidget(), seeds);
  WriteBothOutputs(request,
    sluice::TraceCurves(field, std::move(seeds), releases, intervals, request.options), true);
  request.Close();
  source.RestoreData();
}

void vtkSluiceCurveTracer::AdvanceFromSeeds(
  sluice::TraceRequest& request, const sluice::Releases& releases)
{
  sluice::LiveRun& run = *request.live;
  std::vector<sluice::Seed> seeds;
  const bool isFirst = !run.curves;
  if (isFirst)
  {
    sluice::Upstream source(request.job, this, this->SeedPort(), "SeedSource");
    seeds = sluice::ReadSeeds(request.job, this->UpdateSeeds(source, request, run.now));
  }
  sluice::FlowField& field = request.OpenLive();
  if (isFirst)
  {
    PrepareSeeds(field, this->SeedsComeFromWidget(), seeds);
    run.curves.emplace(field, std::move(seeds), releases, request.options);
  }
  WriteBothOutputs(
    request, run.curves->Advance(field, run.Intervals(request.input.times())), isFirst);
}
