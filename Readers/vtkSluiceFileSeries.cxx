#include "vtkSluiceFileSeries.h"

#include "Core/Pipeline/PipelineInformation.h"

#include <vtkDataObject.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

vtkStandardNewMacro(vtkSluiceFileSeries);

void vtkSluiceFileSeries::AddStep(double time, vtkAlgorithm* reader)
{
  this->Steps[time] = reader;
  this->Modified();
}

int vtkSluiceFileSeries::RequestDataObject(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs)
{
  vtkDataObject* first =
    this->Steps.empty() ? nullptr : this->Steps.begin()->second->GetOutputDataObject(0);
  if (first == nullptr)
  {
    return 0;
  }
  sluice::GiveOutputTheKindOf(
    vtk::TakeSmartPointer(first->NewInstance()), outputs->GetInformationObject(0));
  return 1;
}

int vtkSluiceFileSeries::RequestInformation(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs)
{
  vtkInformation* info = outputs->GetInformationObject(0);
  vtkAlgorithm* first = this->Steps.begin()->second;
  first->UpdateInformation();
  info->CopyEntry(first->GetOutputInformation(0), vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT());
  std::vector<double> times;
  for (const auto& [time, reader] : this->Steps)
  {
    times.push_back(time);
  }
  sluice::AdvertiseTimes(times, info);
  return 1;
}

int vtkSluiceFileSeries::RequestData(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs)
{
  vtkInformation* info = outputs->GetInformationObject(0);
  auto step =
    this->Steps.upper_bound(info->Get(vtkStreamingDemandDrivenPipeline::UPDATE_TIME_STEP()));
  step = step == this->Steps.begin() ? step : std::prev(step);
  vtkDataObject* output = vtkDataObject::GetData(info);
  step->second->Update();
  vtkDataObject* read = step->second->GetOutputDataObject(0);
  if (read == nullptr || read->IsA(output->GetClassName()) == 0)
  {
    vtkErrorMacro(
      "The file for time " << step->first << " has another kind of data set than the first.");
    return 0;
  }
  output->ShallowCopy(read);
  output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), step->first);
  read->ReleaseData();
  step->second->Modified();
  return 1;
}
