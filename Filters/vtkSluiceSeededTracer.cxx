#include "vtkSluiceSeededTracer.h"

#include "Filters/TraceRequest.h"

#include <vtkDataObject.h>
#include <vtkInformation.h>

vtkSluiceSeededTracer::vtkSluiceSeededTracer()
{
  this->SetNumberOfInputPorts(3);
}

void vtkSluiceSeededTracer::AddSampleArray(const char* name)
{
  if (name != nullptr && *name != '\0')
  {
    this->SampleArrays.emplace_back(name);
    this->Modified();
  }
}

void vtkSluiceSeededTracer::ClearSampleArrays()
{
  this->SampleArrays.clear();
  this->Modified();
}

int vtkSluiceSeededTracer::FillOutputPortInformation(int, vtkInformation* info)
{
  info->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkPolyData");
  return 1;
}

void vtkSluiceSeededTracer::FillOptions(sluice::TraceOptions& options)
{
  this->Superclass::FillOptions(options);
  options.max_length = this->MaximumLength;
  options.record_every = this->RecordEvery;
}

vtkDataObject* vtkSluiceSeededTracer::UpdateSeeds(
  sluice::Upstream& source, const sluice::TraceRequest& request, double time)
{
  if (this->GetLive() || source.IsSimulation())
  {
    source.FollowLatest(request.pipeline_time);
  }
  return source.Update(time);
}

// A SeedSource may come from the simulation, and so change with every step.
vtkMTimeType vtkSluiceSeededTracer::GetSettingsTime()
{
  if (!this->SeedsComeFromWidget())
  {
    return this->GetMTime();
  }
  auto* widget = vtkDemandDrivenPipeline::SafeDownCast(this->GetInputExecutive(2, 0));
  return std::max(this->GetMTime(), widget->GetPipelineMTime());
}

bool vtkSluiceSeededTracer::SeedsComeFromWidget()
{
  return this->GetNumberOfInputConnections(1) == 0 && this->GetNumberOfInputConnections(2) > 0;
}

void vtkSluiceSeededTracer::WarnOfTerminalSpeed(sluice::TraceRequest& request) const
{
  if (this->TerminalSpeed != 0)
  {
    request.job.Warn("TerminalSpeed stops streamlines only, and has no effect here.");
  }
}
