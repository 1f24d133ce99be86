#include "vtkSluiceParticleReader.h"

#include "Core/Inspection/Description.h"
#include "Core/Particles/ParticleReader.h"
#include "Core/Pipeline/Boundary.h"
#include "Core/Pipeline/PipelineInformation.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkFieldData.h"
#include "Core/Pipeline/VtkParticles.h"

#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkStringArray.h>

using Pipeline = vtkStreamingDemandDrivenPipeline;

struct vtkSluiceParticleReader::vtkInternals
{
  std::optional<sluice::ParticleReader> Reader;
  std::string OpenedName;
  std::string Summary;
  sluice::ReadCounts Reported;
  bool HasSaidItIsASample = false;
  vtkNew<vtkStringArray> Choices;
};

namespace
{
void DescribeSample(const sluice::ParticleReader::Answer& answer, vtkFieldData* to)
{
  const double fraction =
    answer.total > 0 ? static_cast<double>(answer.prefix) / static_cast<double>(answer.total) : 1;
  sluice::WriteFieldData(answer.step->field_data, to);
  sluice::AddCount(to, "TotalParticles", answer.total);
  sluice::AddNumber(to, "SampleFraction", fraction);
  // The sample's spheres then have the volume of all.
  sluice::AddNumber(to, "RadiusScale", 1 / std::cbrt(fraction));
}
}

vtkStandardNewMacro(vtkSluiceParticleReader);

vtkSluiceParticleReader::vtkSluiceParticleReader()
  : Internals(std::make_unique<vtkInternals>())
{
  this->SetNumberOfInputPorts(0);
}

vtkSluiceParticleReader::~vtkSluiceParticleReader()
{
  this->SetFileName(nullptr);
  this->SetRangeArray(nullptr);
}

void vtkSluiceParticleReader::Refresh()
{
  this->Internals->Reader.reset();
  this->Modified();
}

vtkStringArray* vtkSluiceParticleReader::GetRangeArrayChoices()
{
  vtkInternals& state = *this->Internals;
  state.Choices->Initialize();
  state.Choices->InsertNextValue("");
  if (state.Reader)
  {
    for (const std::string& name : state.Reader->store().series().array_names)
    {
      state.Choices->InsertNextValue(name);
    }
  }
  return state.Choices;
}

const char* vtkSluiceParticleReader::Describe(bool asJson)
{
  vtkInternals& state = *this->Internals;
  state.Summary.clear();
  try
  {
    if (state.Reader)
    {
      const sluice::Description description = sluice::DescribeParticles(state.Reader->store());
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
int vtkSluiceParticleReader::RequestInformation(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs)
{
  vtkInternals& state = *this->Internals;
  const std::string path = this->FileName != nullptr ? this->FileName : "";
  const auto open = [&](sluice::Job& job)
  {
    state.Reader.reset();
    state.Reader.emplace(job, sluice::OriginNamed(job, path));
    state.OpenedName = path;
    state.Reported = {};
    state.HasSaidItIsASample = false;
  };
  if (!state.Reader || state.OpenedName != path)
  {
    sluice::RunJob(this, {}, open);
  }
  this->SetErrorCode(state.Reader ? vtkErrorCode::NoError : vtkErrorCode::CannotOpenFileError);
  vtkInformation* info = outputs->GetInformationObject(0);
  sluice::AdvertiseTimes(
    state.Reader ? state.Reader->store().series().times : std::vector<double>(), info);
  info->Set(CAN_HANDLE_PIECE_REQUEST(), 1);
  return 1;
}

int vtkSluiceParticleReader::RequestData(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs)
{
  vtkInternals& state = *this->Internals;
  if (!state.Reader)
  {
    return 1;
  }
  vtkInformation* info = outputs->GetInformationObject(0);
  vtkPolyData* output = vtkPolyData::GetData(info);
  const sluice::ParticleStore& store = state.Reader->store();
  const uint32_t step = sluice::RequestedStep(store.series().times, info);
  const int pieces = std::max(Pipeline::GetUpdateNumberOfPieces(info), 1);
  const auto read = [&](sluice::Job& job)
  {
    const sluice::ParticleQuery query{ step,
      { this->Level, this->LevelSize, this->LevelScale, this->ParticleBudget },
      sluice::ParseBounds(this->Bounds, "Bounds"), this->RangeArray ? this->RangeArray : "",
      { this->Range[0], this->Range[1] }, Pipeline::GetUpdatePiece(info), pieces };
    sluice::ParticleOutput particles;
    const auto answer = state.Reader->Read(job, query,
      [&](const sluice::ParticleArrays& arrays, int64_t count)
      { return particles.Allocate(arrays, count); });
    job.Together([&] { particles.MoveTo(job.team(), output); });
    DescribeSample(answer, output->GetFieldData());
    const sluice::ReadCounts before = std::exchange(state.Reported, store.files().counts());
    sluice::AddReads(job.ranks(), state.Reported.reads - before.reads,
      state.Reported.bytes - before.bytes, output->GetFieldData());
    if (answer.prefix < answer.total && query.limits.Most(pieces) == DefaultBudget &&
      !std::exchange(state.HasSaidItIsASample, true))
    {
      job.Warn(sluice::Text("Showing a sample of ", query.limits.Most(pieces), " of the ",
        answer.total, " particles in ", sluice::Quoted(store.name()),
        ". Raise ParticleBudget for more, or set it to 0 for all."));
    }
  };
  const bool failed =
    sluice::RunJob(this, { .alone = pieces != sluice::RankCount() }, read).has_value();
  this->SetErrorCode(failed ? vtkErrorCode::FileFormatError : vtkErrorCode::NoError);
  if (!store.series().times.empty())
  {
    output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), store.series().times[step]);
  }
  return 1;
}

void vtkSluiceParticleReader::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "FileName: " << (this->FileName != nullptr ? this->FileName : "(none)") << "\n";
  os << indent << "Level: " << this->Level << "\n";
  os << indent << "ParticleBudget: " << this->ParticleBudget << "\n";
}
