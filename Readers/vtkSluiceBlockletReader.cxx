#include "vtkSluiceBlockletReader.h"

#include "Core/Pipeline/Boundary.h"
#include "Core/Pipeline/PagedHandle.h"
#include "Core/Pipeline/PipelineInformation.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkGrids.h"
#include "Readers/StoreView.h"

#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

using Pipeline = vtkStreamingDemandDrivenPipeline;

struct vtkSluiceBlockletReader::vtkInternals
{
  std::shared_ptr<sluice::BlockletStore> Store;
  std::string OpenedName;
  std::optional<sluice::StoreView> View; // Unset after a failure.
  vtkNew<sluice::PagedHandle> Handle;
  sluice::SourceCounts Unreported; // The manifest, which belongs to the first output's counts.
};

vtkStandardNewMacro(vtkSluiceBlockletReader);

vtkSluiceBlockletReader::vtkSluiceBlockletReader()
  : Internals(std::make_unique<vtkInternals>())
{
}

vtkSluiceBlockletReader::~vtkSluiceBlockletReader()
{
  this->SetFileName(nullptr);
}

void vtkSluiceBlockletReader::Refresh()
{
  this->Internals->Store.reset();
  this->Modified();
}

void vtkSluiceBlockletReader::Open()
{
  vtkInternals& state = *this->Internals;
  state.View.reset();
  const auto open = [&](sluice::Job& job)
  {
    const std::string path = this->FileName != nullptr ? this->FileName : "";
    if (!state.Store || state.OpenedName != path)
    {
      state.Store.reset();
      state.Handle->SetField(nullptr);
      state.Store = std::make_shared<sluice::BlockletStore>(job, sluice::OriginNamed(job, path));
      state.OpenedName = path;
      state.Unreported = state.Store->counts();
    }
    state.Handle->SetField(state.Store);
    state.Handle->SetOptions(this->CheckedOptions(job));
    const auto& view = state.View.emplace(state.Store, this->Region, this->Resolution == PREVIEW);
    state.Handle->shows_reduced = view.IsReduced();
    state.Handle->is_cheap_to_show =
      view.IsReduced() || view.PointCount() <= sluice::kMaxPreviewPoints;
  };
  state.Handle->failure = sluice::RunJob(this, {}, open).value_or("");
  this->SetErrorCode(state.View ? vtkErrorCode::NoError : vtkErrorCode::CannotOpenFileError);
}

// A failure is reported, and the request still succeeds: the filters downstream then run on the
// empty output, and do not keep showing an earlier one.
int vtkSluiceBlockletReader::RequestDataObject(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs)
{
  this->Open();
  const auto& view = this->Internals->View;
  const vtkSmartPointer<vtkDataObject> fresh = view
    ? view->NewOutput()
    : vtkSmartPointer<vtkDataObject>(sluice::NewDataSet(sluice::GridKind::kImage));
  vtkDataObject* output = vtkDataObject::GetData(outputs);
  if (output == nullptr || output->GetDataObjectType() != fresh->GetDataObjectType())
  {
    outputs->GetInformationObject(0)->Set(vtkDataObject::DATA_OBJECT(), fresh);
  }
  return 1;
}

int vtkSluiceBlockletReader::RequestInformation(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs)
{
  vtkInformation* info = outputs->GetInformationObject(0);
  this->Internals->Handle->PublishIn(info);
  const auto& view = this->Internals->View;
  sluice::AdvertiseTimes(
    view ? this->Internals->Store->catalog().times : std::vector<double>(), info);
  info->Remove(CAN_PRODUCE_SUB_EXTENT());
  info->Remove(CAN_HANDLE_PIECE_REQUEST());
  info->Remove(Pipeline::WHOLE_EXTENT());
  if (view && !view->HasOneZone())
  {
    info->Set(CAN_HANDLE_PIECE_REQUEST(), 1);
    return 1;
  }
  info->Set(CAN_PRODUCE_SUB_EXTENT(), 1);
  info->Set(
    Pipeline::WHOLE_EXTENT(), sluice::ToExtent(view ? view->Extent(0) : sluice::Box()).data(), 6);
  if (view)
  {
    sluice::AdvertiseGeometry(view->grid(0), info);
  }
  return 1;
}

int vtkSluiceBlockletReader::RequestData(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs)
{
  vtkInternals& state = *this->Internals;
  if (!state.View)
  {
    return 1;
  }
  vtkInformation* info = outputs->GetInformationObject(0);
  vtkDataObject* output = vtkDataObject::GetData(info);
  const std::vector<double>& times = state.Store->catalog().times;
  const uint32_t step = sluice::RequestedStep(times, info);
  const auto read = [&](sluice::Job& job)
  {
    const sluice::SourceCounts before = state.Store->counts() - std::exchange(state.Unreported, {});
    const sluice::StoreView::Part part{ state.View->HasOneZone()
        ? sluice::FromExtent(Pipeline::GetUpdateExtent(info))
        : sluice::Box(),
      Pipeline::GetUpdatePiece(info), Pipeline::GetUpdateNumberOfPieces(info) };
    sluice::Hierarchy::TierLease tiers(state.Handle->hierarchy());
    job.Together([&] { state.View->Read(job, tiers.source(), step, part, output); });
    tiers.Finish(job);
    const sluice::SourceCounts mine = state.Store->counts() - before;
    sluice::AddReads(job.ranks(), mine.origin_reads, mine.origin_bytes, output->GetFieldData());
  };
  const bool alone = Pipeline::GetUpdateNumberOfPieces(info) != sluice::RankCount();
  const bool failed = sluice::RunJob(this, { .alone = alone }, read).has_value();
  this->SetErrorCode(failed ? vtkErrorCode::FileFormatError : vtkErrorCode::NoError);
  if (!times.empty())
  {
    output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), times[step]);
  }
  return 1;
}

void vtkSluiceBlockletReader::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "FileName: " << (this->FileName != nullptr ? this->FileName : "(none)") << "\n";
  os << indent << "Resolution: " << (this->Resolution == FULL ? "Full" : "Preview") << "\n";
}
