#include "vtkSluiceWriter.h"

#include "Core/Pipeline/Boundary.h"
#include "Core/Remote/Url.h"
#include "Core/Store/Ownership.h"
#include "Writers/WriteSeries.h"
#include "vtkSluiceExecutive.h"

#include <vtkErrorCode.h>
#include <vtkInformation.h>

namespace
{
void FindEarlierWork(sluice::Job& job, sluice::SeriesPlan& plan)
{
  const auto look = [&]
  {
    if (job.ranks().rank() != 0)
    {
      return;
    }
    sluice::FileSystem& files = sluice::LocalFileSystem();
    const sluice::StorePaths paths(files.Resolve(plan.path), *plan.kind);
    plan.has_manifest = files.Exists(paths.manifest());
    plan.has_draft = plan.intent.resumes && files.Exists(sluice::DraftPath(files, paths));
  };
  job.Together(look);
  plan.has_manifest = sluice::AnyRank(job.ranks(), plan.has_manifest);
  plan.has_draft = sluice::AnyRank(job.ranks(), plan.has_draft);
}
}

vtkSluiceWriter::~vtkSluiceWriter()
{
  this->SetFileName(nullptr);
}

void vtkSluiceWriter::AddArray(const char* name)
{
  if (name != nullptr && *name != '\0')
  {
    this->Arrays.emplace_back(name);
    this->Modified();
  }
}

void vtkSluiceWriter::ClearArrays()
{
  this->Arrays.clear();
  this->Modified();
}

vtkExecutive* vtkSluiceWriter::CreateDefaultExecutive()
{
  return vtkSluiceExecutive::New();
}

// Any input is let in, so that the wrong kind gets our message on every rank.
int vtkSluiceWriter::FillInputPortInformation(int, vtkInformation* info)
{
  info->Set(INPUT_REQUIRED_DATA_TYPE(), "vtkDataObject");
  info->Set(INPUT_IS_OPTIONAL(), 1);
  return 1;
}

// vtkWriter would leave out WriteData on a rank whose input has failed.
int vtkSluiceWriter::RequestData(vtkInformation*, vtkInformationVector**, vtkInformationVector*)
{
  this->WriteData();
  return 1;
}

sluice::WriterChoice vtkSluiceWriter::Choose() const
{
  return { this->Arrays, sluice::ParseBounds(this->Bounds, "Bounds"),
    sluice::BudgetBytes(this->MemoryBudget), this->AllowEmpty };
}

bool vtkSluiceWriter::Plan(sluice::Job& job, sluice::WriterInput& input, sluice::SeriesPlan& plan)
{
  using sluice::LaterSteps;
  using sluice::WriteMode;
  if (!std::isfinite(this->TimeOffset))
  {
    throw sluice::Error("TimeOffset is ", this->TimeOffset, "; it must be finite.");
  }
  const WriteMode fresh =
    this->Overwrite && !this->Incremental ? WriteMode::kReplace : WriteMode::kCreate;
  plan.intent = { this->Append ? WriteMode::kUpdate : fresh, this->CheckpointKey, this->Resume };
  plan.time_offset = this->TimeOffset;
  plan.later_steps = this->ReplaceSteps ? LaterSteps::kReplace : LaterSteps::kRefuse;
  FindEarlierWork(job, plan);
  if (this->Incremental)
  {
    return this->PlanIncrement(job, input, plan);
  }
  plan.times = input.Times(this->WriteAllTimeSteps);
  return true;
}

bool vtkSluiceWriter::PlanIncrement(
  sluice::Job& job, sluice::WriterInput& input, sluice::SeriesPlan& plan)
{
  const std::optional<double> time = input.FollowLatest();
  if (!time)
  {
    return false;
  }
  plan.later_steps = sluice::LaterSteps::kReplaceAndWarn;
  if (plan.has_manifest && plan.path == this->Written.Path)
  {
    if (*time < this->Written.Time && !this->Append)
    {
      job.Warn(sluice::Text("Time has gone back to ", *time, ", which is not written to ",
        sluice::Quoted(plan.path), ". With Append on, it would replace the later steps."));
      return false;
    }
    if (*time == this->Written.Time)
    {
      return false;
    }
    plan.intent.mode = sluice::WriteMode::kUpdate;
  }
  plan.times = { time };
  this->Planned = { plan.path, *time };
  return true;
}

void vtkSluiceWriter::WriteData()
{
  const auto write = [&](sluice::Job& job)
  {
    if (this->FileName == nullptr || *this->FileName == '\0')
    {
      throw sluice::Error("FileName is not set.");
    }
    if (sluice::Url::Parse(this->FileName, "FileName", "Write to a path instead."))
    {
      throw sluice::Error("FileName is a URL, which can only be read. Write to a path instead.");
    }
    this->Planned = this->Written;
    this->WriteInput(job);
    this->Written = this->Planned;
  };
  const bool failed = sluice::RunJob(this, {}, write).has_value();
  this->SetErrorCode(failed ? vtkErrorCode::UnknownError : vtkErrorCode::NoError);
}

void vtkSluiceWriter::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "FileName: " << (this->FileName != nullptr ? this->FileName : "(none)") << "\n";
  os << indent << "Append: " << this->Append << "\n";
}
