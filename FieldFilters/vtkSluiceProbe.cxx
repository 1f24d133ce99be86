#include "vtkSluiceProbe.h"

#include "Core/Pipeline/PipelineInformation.h"
#include "FieldFilters/FieldBounds.h"
#include "FieldFilters/Leaves.h"
#include "FieldFilters/ProbeOutput.h"

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkTable.h>

vtkStandardNewMacro(vtkSluiceProbe);

int vtkSluiceProbe::RequestDataObject(
  vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  vtkDataObject* source = this->HasSource() ? vtkDataObject::GetData(inputs[1]) : nullptr;
  if (this->OverTime)
  {
    sluice::GiveOutputTheKindOf(vtkNew<vtkTable>(), outputs->GetInformationObject(0));
  }
  else if (source != nullptr)
  {
    sluice::GiveOutputTheKindOf(
      vtk::TakeSmartPointer(source->NewInstance()), outputs->GetInformationObject(0));
  }
  else
  {
    this->Superclass::RequestDataObject(request, inputs, outputs);
  }
  return 1;
}

int vtkSluiceProbe::RequestInformation(
  vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  this->Superclass::RequestInformation(request, inputs, outputs);
  vtkInformation* info = outputs->GetInformationObject(0);
  if (this->OverTime)
  {
    sluice::AdvertiseTimes({}, info);
  }
  else if (this->HasSource())
  {
    vtkInformation* source = inputs[1]->GetInformationObject(0);
    info->CopyEntry(source, vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT());
    info->CopyEntry(source, vtkDataObject::ORIGIN());
    info->CopyEntry(source, vtkDataObject::SPACING());
    info->CopyEntry(source, vtkDataObject::DIRECTION());
  }
  return 1;
}

void vtkSluiceProbe::Query(
  sluice::FieldInput& input, std::optional<double> time, vtkDataObject* output)
{
  sluice::Job& job = input.job();
  vtkSmartPointer<vtkDataObject> source;
  if (this->HasSource())
  {
    source = sluice::Upstream(job, this, 1, "Source").Update(time);
    job.Together([&] { source = sluice::CopyOfLeaves(source, "Source"); });
  }
  else
  {
    std::array ends{ std::to_array(this->Point1), std::to_array(this->Point2) };
    if (ends[0] == sluice::kUnsetPoint || (ends[1] == sluice::kUnsetPoint && this->Resolution > 0))
    {
      input.Open(time, this->Arrays);
      const sluice::FieldBounds bounds(input, true);
      ends = { bounds.OrOnDiagonal(ends[0], 0), bounds.OrOnDiagonal(ends[1], 1) };
    }
    source = sluice::LineToProbe(job, ends[0], ends[1], this->Resolution);
  }
  if (this->OverTime)
  {
    sluice::ProbeOverTime(input, source, this->Arrays, vtkTable::SafeDownCast(output));
    return;
  }
  sluice::ProbeAt(input, time, this->Arrays, source);
  output->ShallowCopy(source);
}
