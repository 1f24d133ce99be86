#include "vtkSluicePagedReader.h"

#include "Core/Inspection/Description.h"
#include "Core/Pipeline/Boundary.h"
#include "Core/Pipeline/PagedHandle.h"
#include "Core/Pipeline/PipelineInformation.h"
#include "Core/Pipeline/VtkFieldData.h"
#include "Core/Pipeline/VtkGrids.h"
#include "Core/Sources/Blocklets/Preview.h"
#include "Readers/FieldView.h"
#include "Readers/TrueDataRoute.h"

#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkNew.h>
#include <vtkStreamingDemandDrivenPipeline.h>

using Pipeline = vtkStreamingDemandDrivenPipeline;

struct vtkSluicePagedReader::vtkInternals
{
  explicit vtkInternals(vtkSluicePagedReader* reader)
    : Route(reader, reader->TrueSource())
  {
  }

  sluice::TrueDataRoute Route;
  std::shared_ptr<sluice::PagedField> Field;
  std::string Identity;
  std::string Summary;
  std::unique_ptr<sluice::FieldView> View;     // Null after a failure.
  std::unique_ptr<sluice::FieldView> TrueView; // Null unless View is for views only.
  vtkNew<sluice::PagedHandle> Handle;
  sluice::SourceCounts Unreported; // The cost of opening, which belongs to the first output.
};

namespace
{
// There is no view after a failure.
void AdvertiseView(const sluice::FieldView* view, vtkInformation* info)
{
  info->Remove(vtkAlgorithm::CAN_PRODUCE_SUB_EXTENT());
  info->Remove(vtkAlgorithm::CAN_HANDLE_PIECE_REQUEST());
  info->Remove(Pipeline::WHOLE_EXTENT());
  const std::optional<sluice::Grid> grid = view != nullptr ? view->OnlyGrid() : std::nullopt;
  if (view != nullptr && !grid)
  {
    info->Set(vtkAlgorithm::CAN_HANDLE_PIECE_REQUEST(), 1);
    return;
  }
  info->Set(vtkAlgorithm::CAN_PRODUCE_SUB_EXTENT(), 1);
  info->Set(
    Pipeline::WHOLE_EXTENT(), sluice::ToExtent(grid ? grid->Extent() : sluice::Box()).data(), 6);
  if (grid)
  {
    sluice::AdvertiseGeometry(*grid, info);
  }
}
}

vtkSluicePagedReader::vtkSluicePagedReader()
  : Internals(std::make_unique<vtkInternals>(this))
{
  this->SetNumberOfInputPorts(0);
}

vtkSluicePagedReader::~vtkSluicePagedReader()
{
  this->SetSSDCacheDirectory(nullptr);
  this->SetDiskCacheDirectory(nullptr);
  this->SetCacheService(nullptr);
}

sluice::TrueDataSource vtkSluicePagedReader::TrueSource()
{
  return { [this] { return this->Internals->View && this->Internals->TrueView; },
    [this](vtkInformation* output) { AdvertiseView(this->Internals->TrueView.get(), output); },
    [this](vtkAlgorithm* algorithm, vtkInformation* output)
    { return this->Read(algorithm, output); },
    true };
}

void vtkSluicePagedReader::SetExecutive(vtkExecutive* executive)
{
  this->Superclass::SetExecutive(executive);
  this->Internals->Route.WatchOutput(executive);
}

int vtkSluicePagedReader::ComputePipelineMTime(vtkInformation* request,
  vtkInformationVector** inputs, vtkInformationVector* outputs, int port, vtkMTimeType* time)
{
  if (this->Resolution == AUTO)
  {
    this->Internals->Route.MoveConsumers();
  }
  return this->Superclass::ComputePipelineMTime(request, inputs, outputs, port, time);
}

void vtkSluicePagedReader::Refresh()
{
  this->Internals->Field.reset();
  this->Modified();
}

void vtkSluicePagedReader::Open(sluice::Job& job)
{
  vtkInternals& state = *this->Internals;
  state.View.reset();
  state.TrueView.reset();
  const std::string identity = this->GetSourceIdentity(job);
  if (!state.Field || state.Identity != identity || state.Handle->HasChanged(job))
  {
    state.Field.reset();
    state.Handle->SetField(nullptr);
    state.Field = this->OpenField(job);
    state.Identity = identity;
    state.Unreported = state.Field->counts();
  }
  state.Handle->SetField(state.Field);
  state.Handle->SetOptions(this->CheckedOptions(job));
  state.View = this->NewView(job, state.Field);
  if (this->Resolution == AUTO && state.View->IsReduced())
  {
    state.TrueView = state.View->AtFinest(this->Region);
  }
  state.Handle->shows_reduced = state.View->IsReduced() && !state.TrueView;
  state.Handle->is_cheap_to_show = this->Resolution != FULL
    ? state.Field->HasCheapPreview()
    : state.View->PointCount() <= sluice::kMaxPreviewPoints;
}

// By now the pipeline has been told the grid and the times, so only the values may be new.
void vtkSluicePagedReader::Reopen(sluice::Job& job)
{
  vtkInternals& state = *this->Internals;
  const std::shared_ptr<sluice::PagedField> before = state.Field;
  const auto grids = [&state]
  {
    return std::pair(
      state.View->OnlyGrid(), state.TrueView ? state.TrueView->OnlyGrid() : std::nullopt);
  };
  const auto advertised = grids();
  const bool was_split = state.TrueView != nullptr;
  state.Handle->failure = sluice::Text(
    sluice::Quoted(before->name()), " has changed since it was opened. Use Reload Files.");
  this->Open(job);
  if (grids() != advertised || (state.TrueView != nullptr) != was_split ||
    state.Field->catalog().times != before->catalog().times)
  {
    state.View.reset();
    throw sluice::Error(state.Handle->failure);
  }
  state.Handle->failure.clear();
}

const char* vtkSluicePagedReader::Describe(bool asJson)
{
  vtkInternals& state = *this->Internals;
  state.Summary = state.Handle->failure;
  try
  {
    if (state.View)
    {
      const sluice::Description description = sluice::DescribeField(*state.Field);
      state.Summary = asJson ? ToJson(description) : ToLines(description);
    }
  }
  catch (const sluice::Error& failure)
  {
    state.Summary = failure.what();
    this->SetErrorCode(vtkErrorCode::FileFormatError);
  }
  return state.Summary.c_str();
}

// A failure is reported, and the request still succeeds: the filters downstream then run on the
// empty output, and do not keep showing an earlier one.
int vtkSluicePagedReader::RequestDataObject(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs)
{
  this->Internals->View.reset();
  this->Internals->Handle->failure = this->HasSource()
    ? sluice::RunJob(this, {}, [&](sluice::Job& job) { this->Open(job); }).value_or("")
    : "FileName is not set.";
  this->SetErrorCode(
    this->Internals->View ? vtkErrorCode::NoError : vtkErrorCode::CannotOpenFileError);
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

int vtkSluicePagedReader::RequestInformation(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs)
{
  vtkInformation* info = outputs->GetInformationObject(0);
  this->Internals->Handle->PublishIn(info);
  const auto& view = this->Internals->View;
  sluice::AdvertiseTimes(
    view ? this->Internals->Field->catalog().times : std::vector<double>(), info);
  AdvertiseView(view.get(), info);
  return 1;
}

int vtkSluicePagedReader::RequestData(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs)
{
  vtkInternals& state = *this->Internals;
  if (!this->HasSource())
  {
    vtkErrorMacro(<< state.Handle->failure);
  }
  if (state.View)
  {
    const bool succeeded = this->Read(this, outputs->GetInformationObject(0));
    this->SetErrorCode(succeeded ? vtkErrorCode::NoError : vtkErrorCode::FileFormatError);
  }
  return 1;
}

// The algorithm is the reader itself, or else the filter that gives others the true data.
bool vtkSluicePagedReader::Read(vtkAlgorithm* algorithm, vtkInformation* info)
{
  vtkInternals& state = *this->Internals;
  vtkDataObject* output = vtkDataObject::GetData(info);
  const std::vector<double> times = state.Field->catalog().times;
  const uint32_t step = sluice::RequestedStep(times, info);
  const auto read = [&](sluice::Job& job)
  {
    if (state.Handle->HasChanged(job))
    {
      this->Reopen(job);
    }
    const sluice::SourceCounts before = state.Field->counts() - std::exchange(state.Unreported, {});
    const sluice::FieldView& view = algorithm == this ? *state.View : *state.TrueView;
    const sluice::FieldView::Part part{
      view.OnlyGrid() ? sluice::FromExtent(Pipeline::GetUpdateExtent(info)) : sluice::Box(),
      Pipeline::GetUpdatePiece(info), Pipeline::GetUpdateNumberOfPieces(info)
    };
    sluice::SourceCaches::TierLease tiers(state.Handle->caches());
    job.Together([&] { view.Read(job, tiers.source(), step, part, output); });
    tiers.Finish(job);
    const sluice::SourceCounts mine = state.Field->counts() - before;
    sluice::AddReads(job.ranks(), mine.origin_reads, mine.origin_bytes, output->GetFieldData());
  };
  const bool alone = Pipeline::GetUpdateNumberOfPieces(info) != sluice::RankCount();
  const bool failed = sluice::RunJob(algorithm, { .alone = alone }, read).has_value();
  if (!times.empty())
  {
    output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), times[step]);
  }
  return !failed;
}

sluice::CacheOptions vtkSluicePagedReader::CheckedOptions(const sluice::Job& job) const
{
  sluice::CacheOptions options{ .budget_bytes = sluice::BudgetBytes(this->MemoryBudget),
    .stage_all = this->StageAll,
    .prefetch_depth = this->PrefetchDepth,
    .peer_cache = this->PeerCache,
    .store_ranks = this->StoreRanks };
  options.tiers.ssd = sluice::LocalTierOf(this->SSDCacheDirectory, this->SSDCacheSize, "SSD");
  options.tiers.disk = sluice::LocalTierOf(this->DiskCacheDirectory, this->DiskCacheSize, "Disk");
  if (this->CacheService != nullptr && *this->CacheService != '\0')
  {
    options.tiers.service = sluice::RedisAddress::Parse(this->CacheService);
  }
  options.Check(job.ranks().size());
  if (this->StoreRanks > 0 && !this->PeerCache)
  {
    job.Warn("StoreRanks has no effect while PeerCache is off.");
  }
  return options;
}

void vtkSluicePagedReader::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Resolution: " << std::array{ "Preview", "Full", "Auto" }.at(this->Resolution)
     << "\n";
  os << indent << "MemoryBudget: " << this->MemoryBudget << "\n";
  os << indent << "StageAll: " << this->StageAll << "\n";
  os << indent << "PrefetchDepth: " << this->PrefetchDepth << "\n";
  os << indent << "PeerCache: " << this->PeerCache << "\n";
  os << indent << "StoreRanks: " << this->StoreRanks << "\n";
}
