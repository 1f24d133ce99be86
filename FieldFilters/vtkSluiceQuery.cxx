#include "vtkSluiceQuery.h"

#include "Core/Pipeline/Boundary.h"
#include "Core/Pipeline/PipelineInformation.h"
#include "FieldFilters/FieldInput.h"
#include "vtkSluiceExecutive.h"

#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkNew.h>
#include <vtkPolyData.h>

vtkSluiceQuery::vtkSluiceQuery()
  : Holder(std::make_unique<sluice::MeshHolder>())
{
}

vtkSluiceQuery::~vtkSluiceQuery() = default;

void vtkSluiceQuery::AddArray(const char* name)
{
  if (name != nullptr && *name != '\0')
  {
    this->Arrays.emplace_back(name);
    this->Modified();
  }
}

void vtkSluiceQuery::ClearArrays()
{
  this->Arrays.clear();
  this->Modified();
}

vtkExecutive* vtkSluiceQuery::CreateDefaultExecutive()
{
  return vtkSluiceExecutive::New();
}

// Any input is let in, so that the wrong kind gets our message on every rank.
int vtkSluiceQuery::FillInputPortInformation(int, vtkInformation* info)
{
  info->Set(INPUT_REQUIRED_DATA_TYPE(), "vtkDataObject");
  info->Set(INPUT_IS_OPTIONAL(), 1);
  return 1;
}

int vtkSluiceQuery::RequestDataObject(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs)
{
  sluice::GiveOutputTheKindOf(vtkNew<vtkPolyData>(), outputs->GetInformationObject(0));
  return 1;
}

int vtkSluiceQuery::RequestInformation(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs)
{
  outputs->GetInformationObject(0)->Remove(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT());
  outputs->GetInformationObject(0)->Set(CAN_HANDLE_PIECE_REQUEST(), 1);
  return 1;
}

// A failure is reported, and the request still succeeds: the filters downstream then run on the
// empty output, and do not keep showing an earlier one.
int vtkSluiceQuery::RequestData(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs)
{
  vtkInformation* info = outputs->GetInformationObject(0);
  vtkInformationDoubleKey* asked = vtkStreamingDemandDrivenPipeline::UPDATE_TIME_STEP();
  vtkDataObject* output = vtkDataObject::GetData(info);
  const auto run = [&](sluice::Job& job)
  {
    sluice::FieldInput input(job, this, *this->Holder);
    this->Query(input, info->Has(asked) ? std::optional(info->Get(asked)) : std::nullopt, output);
    input.Finish(output->GetFieldData());
    if (input.time() && !sluice::AdvertisedTimes(info).empty())
    {
      output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), *input.time());
    }
  };
  const bool failed = sluice::RunJob(this, { .threads = this->Threads }, run).has_value();
  // SetErrorCode would count as a change of settings.
  this->ErrorCode = failed ? vtkErrorCode::UnknownError : vtkErrorCode::NoError;
  return 1;
}
