#include "vtkSluiceDerivedSource.h"

#include "Core/Pipeline/Boundary.h"
#include "Core/Pipeline/FieldConventions.h"
#include "Core/Pipeline/PipelineInformation.h"
#include "Core/Pipeline/Upstream.h"
#include "Core/Pipeline/Views/PagedOutput.h"
#include "Core/Pipeline/VtkGrids.h"
#include "FieldFilters/DerivedView.h"
#include "FieldFilters/Leaves.h"
#include "vtkSluiceExecutive.h"

#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>

struct vtkSluiceDerivedSource::vtkInternals
{
  explicit vtkInternals(vtkSluiceDerivedSource* filter)
    : Output(filter, [filter](sluice::Job& job) { filter->Open(job); })
  {
  }

  sluice::PagedOutput Output;
  bool IsPaged = false;
  // What the field was made from. While those stay, so do its cached pages.
  std::weak_ptr<sluice::SourceCaches> InputCaches;
  std::string Signature;
};

vtkSluiceDerivedSource::vtkSluiceDerivedSource()
  : Internals(std::make_unique<vtkInternals>(this))
{
}

vtkSluiceDerivedSource::~vtkSluiceDerivedSource() = default;

vtkExecutive* vtkSluiceDerivedSource::CreateDefaultExecutive()
{
  return vtkSluiceExecutive::New();
}

void vtkSluiceDerivedSource::SetExecutive(vtkExecutive* executive)
{
  this->Superclass::SetExecutive(executive);
  this->Internals->Output.route().WatchOutput(executive);
}

int vtkSluiceDerivedSource::ComputePipelineMTime(vtkInformation* request,
  vtkInformationVector** inputs, vtkInformationVector* outputs, int port, vtkMTimeType* time)
{
  this->Internals->Output.route().MoveConsumers();
  return this->Superclass::ComputePipelineMTime(request, inputs, outputs, port, time);
}

void vtkSluiceDerivedSource::Open(sluice::Job& job)
{
  vtkInternals& state = *this->Internals;
  sluice::PagedHandle& handle = state.Output.handle();
  handle.shown = {};
  const sluice::PagedHandle& input = *sluice::Upstream(job, this, 0, "Input").FindPagedSource();
  sluice::PagedHandle::Shown shown;
  job.Together(
    [&]
    {
      const auto derivation = this->NewDerivation(input.field()->catalog());
      if (state.InputCaches.lock() != input.caches() || state.Signature != derivation->Signature())
      {
        const std::shared_ptr<sluice::PageSource>& pages = input.caches()->pages();
        handle.SetDerivedField(
          std::make_shared<sluice::DerivedField>(input.field(), pages, derivation->OfPages(*pages)),
          input);
        state.InputCaches = input.caches();
        state.Signature = derivation->Signature();
      }
      shown = sluice::ShowDerived(input, handle.field(), derivation);
      handle.is_cheap_to_show =
        input.is_cheap_to_show && (derivation->IsPointwise() || !input.field()->catalog().IsMesh());
    });
  handle.shows_reduced = input.shows_reduced;
  handle.shown = std::move(shown);
}

// A failure is reported, and the request still succeeds: the filters downstream then run on the
// empty output, and do not keep showing an earlier one.
int vtkSluiceDerivedSource::RequestDataObject(
  vtkInformation*, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  vtkInternals& state = *this->Internals;
  vtkInformation* info = outputs->GetInformationObject(0);
  state.Output.handle().shown = {};
  state.IsPaged = sluice::DirectPagedSource(this) != nullptr;
  if (auto* executive = vtkSluiceExecutive::SafeDownCast(this->GetExecutive()))
  {
    executive->SetPassesRequests(!state.IsPaged);
  }
  if (state.IsPaged)
  {
    state.Output.handle().failure =
      sluice::RunJob(this, {}, [&](sluice::Job& job) { this->Open(job); }).value_or("");
    this->ErrorCode = state.Output.is_open() ? vtkErrorCode::NoError : vtkErrorCode::UnknownError;
    state.Output.MakeDataObject(info);
    return 1;
  }
  state.Output.handle().SetField(nullptr);
  state.InputCaches.reset();
  sluice::PagedHandle::WithdrawFrom(info);
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  if (input != nullptr)
  {
    sluice::GiveOutputTheKindOf(vtk::TakeSmartPointer(input->NewInstance()), info);
  }
  return input != nullptr ? 1 : 0;
}

int vtkSluiceDerivedSource::RequestInformation(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs)
{
  vtkInformation* info = outputs->GetInformationObject(0);
  info->Remove(CAN_PRODUCE_SUB_EXTENT());
  info->Remove(CAN_HANDLE_PIECE_REQUEST());
  if (this->Internals->IsPaged)
  {
    this->Internals->Output.Advertise(info);
  }
  return 1;
}

int vtkSluiceDerivedSource::RequestData(
  vtkInformation*, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  vtkInternals& state = *this->Internals;
  vtkInformation* info = outputs->GetInformationObject(0);
  if (state.IsPaged && !state.Output.is_open())
  {
    return 1;
  }
  const bool alone =
    vtkStreamingDemandDrivenPipeline::GetUpdateNumberOfPieces(info) != sluice::RankCount();
  const auto run = [&](sluice::Job& job)
  {
    if (!state.IsPaged)
    {
      this->AddArrays(job, vtkDataObject::GetData(inputs[0]), vtkDataObject::GetData(info));
    }
    else if (!alone)
    {
      sluice::Upstream(job, this, 0, "Input").UpdateForDisplay(*sluice::DirectPagedSource(this));
    }
  };
  const bool succeeded =
    !sluice::RunJob(this, { .alone = alone }, run) && (!state.IsPaged || state.Output.Read(info));
  // SetErrorCode would count as a change of settings.
  this->ErrorCode = succeeded ? vtkErrorCode::NoError : vtkErrorCode::UnknownError;
  return 1;
}

void vtkSluiceDerivedSource::AddArrays(
  sluice::Job& job, vtkDataObject* input, vtkDataObject* output)
{
  sluice::Catalog catalog;
  job.Together(
    [&]
    {
      output->ShallowCopy(sluice::CopyOfLeaves(input, "Input"));
      const std::vector<vtkDataSet*> leaves = sluice::NonEmptyLeaves(input);
      catalog.conventions = sluice::ConventionsOfLeaf(input, leaves.empty() ? input : leaves[0]);
    });
  if (!sluice::AnyRank(job.ranks(), !sluice::NonEmptyLeaves(input).empty()))
  {
    return;
  }
  catalog.conventions = sluice::InheritedConventions(job, this, catalog.conventions);
  catalog.arrays = sluice::ArraysOfAllLeaves(job, input);
  this->NewDerivation(catalog)->AddToPieces(job, output);
}
