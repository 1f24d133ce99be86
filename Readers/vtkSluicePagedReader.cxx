#include "vtkSluicePagedReader.h"

#include "Core/Grid/ArrayNames.h"
#include "Core/Inspection/Description.h"
#include "Core/Pipeline/Boundary.h"
#include "Core/Pipeline/Views/PagedOutput.h"
#include "Core/Sources/Blocklets/Preview.h"
#include "Readers/ShownRanges.h"

#include <vtkErrorCode.h>
#include <vtkInformationVector.h>
#include <vtkStringArray.h>

struct vtkSluicePagedReader::vtkInternals
{
  explicit vtkInternals(vtkSluicePagedReader* reader)
    : Output(reader, [reader](sluice::Job& job) { reader->Open(job); })
  {
  }

  sluice::PagedOutput Output;
  std::optional<std::string> Identity; // Of the open field, unless it is to be opened again.
  std::optional<sluice::Bounds> Bounds;
  bool HasRead = false; // Since it was opened.
  std::string Summary;
  vtkNew<vtkStringArray> Choices;
};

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

void vtkSluicePagedReader::SetExecutive(vtkExecutive* executive)
{
  this->Superclass::SetExecutive(executive);
  this->Internals->Output.route().WatchOutput(executive);
}

int vtkSluicePagedReader::ComputePipelineMTime(vtkInformation* request,
  vtkInformationVector** inputs, vtkInformationVector* outputs, int port, vtkMTimeType* time)
{
  if (this->Resolution == AUTO)
  {
    this->Internals->Output.route().MoveConsumers();
  }
  return this->Superclass::ComputePipelineMTime(request, inputs, outputs, port, time);
}

void vtkSluicePagedReader::Refresh()
{
  this->Internals->Identity.reset();
  this->Modified();
}

void vtkSluicePagedReader::AddArray(const char* name)
{
  if (name != nullptr && *name != '\0')
  {
    this->Arrays.emplace_back(name);
    this->Modified();
  }
}

void vtkSluicePagedReader::ClearArrays()
{
  this->Arrays.clear();
  this->Modified();
}

vtkStringArray* vtkSluicePagedReader::GetArrayChoices()
{
  vtkInternals& state = *this->Internals;
  state.Choices->Initialize();
  if (state.Output.is_open())
  {
    for (const std::string& name : sluice::NamesOf(state.Output.handle().field()->catalog().arrays))
    {
      state.Choices->InsertNextValue(name);
    }
  }
  return state.Choices;
}

void vtkSluicePagedReader::Open(sluice::Job& job)
{
  vtkInternals& state = *this->Internals;
  sluice::PagedHandle& handle = state.Output.handle();
  handle.shown = {};
  state.HasRead = false;
  const std::string identity = this->GetSourceIdentity(job);
  if (state.Identity != identity || handle.HasChanged(job))
  {
    state.Identity.reset();
    state.Bounds.reset();
    handle.SetField(nullptr);
    handle.SetField(this->OpenField(job));
    state.Identity = identity;
    state.Output.unreported = handle.field()->counts();
  }
  handle.SetOptions(this->CheckedOptions(job));
  sluice::PagedField& field = *handle.field();
  sluice::CheckArrayNames(
    this->Arrays, field.catalog().arrays, "Arrays", sluice::Quoted(field.name()));
  sluice::PagedHandle::Shown shown{
    .region = RegionOf(job, field, this->Region, this->BoxFor(REGION)), .arrays = this->Arrays
  };
  shown.view = this->NewView(job, handle.field(), shown.region);
  if (this->Resolution == AUTO && shown.view->IsReduced())
  {
    shown.true_view = shown.view->AtFinest(shown.region);
  }
  handle.shows_reduced = shown.view->IsReduced() && !shown.true_view;
  handle.is_cheap_to_show = this->Resolution != FULL
    ? field.HasCheapPreview()
    : shown.view->PointCount() <= sluice::kMaxPreviewPoints;
  handle.shown = std::move(shown);
}

std::optional<sluice::Bounds> vtkSluicePagedReader::BoxFor(BoxUses use) const
{
  return this->UseBox == use ? sluice::ParseBox(this->BoxPosition, this->BoxLength) : std::nullopt;
}

void vtkSluicePagedReader::Measure()
{
  vtkInternals& state = *this->Internals;
  try
  {
    if (!state.Bounds && state.Output.is_open())
    {
      state.Bounds = sluice::RoughBounds(*state.Output.handle().field());
      state.Output.handle().field()->CloseFiles();
    }
  }
  catch (const sluice::Error&)
  {
    // The next update meets the same failure, and reports it.
  }
  const sluice::Bounds bounds = state.Bounds.value_or(sluice::Bounds{ {}, { 1, 1, 1 } });
  std::ranges::copy(bounds.low, this->DataPosition);
  std::ranges::copy(bounds.Size(), this->DataLength);
}

const char* vtkSluicePagedReader::Describe(bool asJson)
{
  vtkInternals& state = *this->Internals;
  const sluice::PagedHandle& handle = state.Output.handle();
  state.Summary = handle.failure;
  try
  {
    if (state.Output.is_open())
    {
      sluice::Description description = sluice::DescribeField(*handle.field());
      const sluice::FieldView& view = *handle.shown.view;
      description.preview = view.IsReduced() ? view.DescribePreview() : "";
      if (description.ranges.empty() && state.HasRead && sluice::RankCount() == 1)
      {
        sluice::AddShownRanges(this->GetOutputDataObject(0), description);
      }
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
  sluice::PagedOutput& output = this->Internals->Output;
  output.handle().shown = {};
  output.handle().failure = this->HasSource()
    ? sluice::RunJob(this, {}, [&](sluice::Job& job) { this->Open(job); }).value_or("")
    : "FileName is not set.";
  this->SetErrorCode(output.is_open() ? vtkErrorCode::NoError : vtkErrorCode::CannotOpenFileError);
  output.MakeDataObject(outputs->GetInformationObject(0));
  return 1;
}

int vtkSluicePagedReader::RequestInformation(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs)
{
  this->Internals->Output.Advertise(outputs->GetInformationObject(0));
  return 1;
}

int vtkSluicePagedReader::RequestData(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs)
{
  vtkInternals& state = *this->Internals;
  if (!this->HasSource())
  {
    vtkErrorMacro(<< state.Output.handle().failure);
  }
  if (state.Output.is_open())
  {
    state.HasRead = state.Output.Read(outputs->GetInformationObject(0));
    this->SetErrorCode(state.HasRead ? vtkErrorCode::NoError : vtkErrorCode::FileFormatError);
  }
  return 1;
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

// ParaView fits the box to the data once that is open. While the box is not in use, that must not
// count as a change, which would make the reader run again.
void vtkSluicePagedReader::SetBoxPosition(double x, double y, double z)
{
  const std::array before = std::to_array(this->BoxPosition);
  std::ranges::copy(std::array{ x, y, z }, this->BoxPosition);
  if (this->UseBox != 0 && before != std::to_array(this->BoxPosition))
  {
    this->Modified();
  }
}

void vtkSluicePagedReader::SetBoxLength(double x, double y, double z)
{
  const std::array before = std::to_array(this->BoxLength);
  std::ranges::copy(std::array{ x, y, z }, this->BoxLength);
  if (this->UseBox != 0 && before != std::to_array(this->BoxLength))
  {
    this->Modified();
  }
}
