#include "vtkSluiceCurveTracer.h"

#include "Core/Pipeline/SeedInput.h"
#include "Filters/CurveOutput.h"
#include "Filters/TraceRequest.h"

#include <vtkInformation.h>

vtkSluiceCurveTracer::vtkSluiceCurveTracer()
{
  this->SetNumberOfInputPorts(3);
  this->SetNumberOfOutputPorts(2);
}

void vtkSluiceCurveTracer::AddSampleArray(const char* name)
{
  if (name != nullptr && *name != '\0')
  {
    this->SampleArrays.emplace_back(name);
    this->Modified();
  }
}

void vtkSluiceCurveTracer::ClearSampleArrays()
{
  this->SampleArrays.clear();
  this->Modified();
}

int vtkSluiceCurveTracer::FillOutputPortInformation(int, vtkInformation* info)
{
  info->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkPolyData");
  return 1;
}

void vtkSluiceCurveTracer::FillOptions(sluice::TraceOptions& options)
{
  this->Superclass::FillOptions(options);
  options.max_length = this->MaximumLength;
  options.record_every = this->RecordEvery;
}

void vtkSluiceCurveTracer::TraceFromSeeds(sluice::TraceRequest& request,
  const sluice::Releases& releases, const std::vector<sluice::Interval>& intervals)
{
  const double start = releases.times[0];
  const bool fromWidget =
    this->GetNumberOfInputConnections(1) == 0 && this->GetNumberOfInputConnections(2) > 0;
  sluice::Upstream source(request.job, this, fromWidget ? 2 : 1, "SeedSource");
  std::vector<sluice::Seed> seeds = sluice::ReadSeeds(request.job, source.Update(start));

  sluice::FlowField& field = request.Open(start, releases.directions[0]);
  sluice::CheckOutputNames(field);
  if (fromWidget)
  {
    sluice::ProjectOntoFlatAxes(field.advector().lattice(), seeds);
  }
  sluice::TracedCurves curves =
    sluice::TraceCurves(field, std::move(seeds), releases, intervals, request.options);
  request.job.Together(
    [&]
    {
      sluice::WriteCurves(field, curves, vtkPolyData::GetData(request.outputs, 0));
      sluice::WriteEndPoints(field, curves, vtkPolyData::GetData(request.outputs, 1));
    });
  source.RestoreData();
}
