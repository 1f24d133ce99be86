#include "vtkSluiceTrueData.h"

#include "Core/Pipeline/PipelineInformation.h"
#include "Core/Pipeline/Views/TrueDataRoute.h"

#include <vtkDataObject.h>
#include <vtkErrorCode.h>
#include <vtkFieldData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkSelection.h>
#include <vtkSelectionNode.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>

using Pipeline = vtkStreamingDemandDrivenPipeline;

namespace
{
bool SelectsByIndex(vtkAlgorithm* filter)
{
  if (filter->GetNumberOfInputPorts() < 2 || filter->GetNumberOfInputConnections(1) != 1 ||
    !filter->GetInputAlgorithm(1, 0)->IsA("vtkPVPostFilter"))
  {
    return false;
  }
  vtkAlgorithm* source = filter->GetInputAlgorithm(1, 0)->GetInputAlgorithm();
  if (!source->IsA("vtkSelectionAlgorithm"))
  {
    return false;
  }
  source->Update();
  auto* selection = vtkSelection::SafeDownCast(source->GetOutputDataObject(0));
  for (unsigned int at = 0; selection != nullptr && at < selection->GetNumberOfNodes(); ++at)
  {
    if (selection->GetNode(at)->GetContentType() == vtkSelectionNode::INDICES)
    {
      return true;
    }
  }
  return false;
}
}

vtkStandardNewMacro(vtkSluiceTrueData);

vtkSluiceTrueData::vtkSluiceTrueData()
{
  this->AddObserver(vtkCommand::ProgressEvent, this, &vtkSluiceTrueData::ShareProgress);
}

void vtkSluiceTrueData::Serve(vtkAlgorithm* reader, const sluice::TrueDataRoute* route)
{
  this->Route = route;
  this->SetInputConnection(reader->GetOutputPort(0));
}

bool vtkSluiceTrueData::ReadsItself() const
{
  return this->Route != nullptr && this->Route->source().shows_less();
}

// ParaView's progress bar, and its button to abort, know only the reader.
void vtkSluiceTrueData::ShareProgress()
{
  if (this->ReadsItself())
  {
    vtkAlgorithm* reader = this->GetInputAlgorithm();
    reader->UpdateProgress(this->GetProgress());
    if (reader->GetAbortExecute())
    {
      this->AbortExecute = 1;
      reader->AbortExecute = 0;
    }
  }
}

// Fetch sends an image between processes in VTK's legacy format, whose reader mistakes any word
// that starts with "origin" for the image's origin and reports errors. So OriginReads and
// OriginBytes are left out.
bool vtkSluiceTrueData::HasCountsThatUpsetFetch()
{
  vtkDataObject* output = vtkDataObject::GetData(this->GetOutputInformation(0));
  return this->Route != nullptr && output != nullptr && output->IsA("vtkImageData") &&
    output->GetFieldData()->HasArray("OriginReads") &&
    std::ranges::any_of(this->Route->Moved(),
      [](vtkAlgorithm* consumer) { return consumer->IsA("vtkReductionFilter"); });
}

// A new consumer must not take the empty output of an earlier failure for the data.
void vtkSluiceTrueData::NoteNewConsumers()
{
  if (this->GetErrorCode() != vtkErrorCode::NoError || this->HasCountsThatUpsetFetch())
  {
    this->Modified();
  }
}

void vtkSluiceTrueData::WarnOfPickedIds()
{
  if (std::ranges::any_of(this->Route->Moved(), SelectsByIndex) &&
    Pipeline::GetUpdatePiece(this->GetOutputInformation(0)) == 0)
  {
    vtkWarningMacro(
      "A selection by ids is applied to the full data, but the view shows a preview "
      "or a sample, whose ids differ. To pick in the view, set the reader's "
      "Resolution to Full or its ParticleBudget to 0, or select by frustum or value.");
  }
}

int vtkSluiceTrueData::RequestDataObject(
  vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  if (!this->ReadsItself() || !this->Route->source().new_output)
  {
    return this->Superclass::RequestDataObject(request, inputs, outputs);
  }
  sluice::GiveOutputTheKindOf(this->Route->source().new_output(), outputs->GetInformationObject(0));
  return 1;
}

int vtkSluiceTrueData::RequestInformation(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs)
{
  vtkInformation* info = outputs->GetInformationObject(0);
  info->Remove(CAN_PRODUCE_SUB_EXTENT());
  if (this->ReadsItself())
  {
    this->Route->source().describe(info);
  }
  return 1;
}

// An extent of the true data means nothing in the preview, which needs no ghost cells either.
int vtkSluiceTrueData::RequestUpdateExtent(
  vtkInformation*, vtkInformationVector** inputs, vtkInformationVector*)
{
  vtkInformation* input = inputs[0]->GetInformationObject(0);
  input->Remove(Pipeline::EXACT_EXTENT());
  if (this->ReadsItself() && input->Has(Pipeline::WHOLE_EXTENT()))
  {
    input->Set(Pipeline::UPDATE_EXTENT(), input->Get(Pipeline::WHOLE_EXTENT()), 6);
    input->Set(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS(), 0);
  }
  return 1;
}

// After a failure, filters run on the empty output, so that they do not keep an earlier result. A
// writer would replace a good file with an empty one, so it is stopped.
int vtkSluiceTrueData::RequestData(
  vtkInformation*, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  vtkDataObject* output = vtkDataObject::GetData(outputs);
  if (this->ReadsItself())
  {
    this->WarnOfPickedIds();
    output->GetFieldData()->Initialize();
    const bool succeeded = this->Route->source().read(this, outputs->GetInformationObject(0));
    this->SetErrorCode(succeeded ? vtkErrorCode::NoError : vtkErrorCode::FileFormatError);
  }
  else
  {
    output->ShallowCopy(vtkDataObject::GetData(inputs[0]));
    this->SetErrorCode(this->GetInputAlgorithm()->GetErrorCode());
  }
  if (this->HasCountsThatUpsetFetch())
  {
    output->GetFieldData()->RemoveArray("OriginReads");
    output->GetFieldData()->RemoveArray("OriginBytes");
  }
  const bool failed = this->GetErrorCode() != vtkErrorCode::NoError;
  return failed && this->Route != nullptr && this->Route->FeedsOtherWriter() ? 0 : 1;
}
