#include "vtkSluiceParticleReader.h"

#include "Core/Inspection/Description.h"
#include "Core/ParticleFiles/ParticleReader.h"
#include "Core/Pipeline/Boundary.h"
#include "Core/Pipeline/PipelineInformation.h"
#include "Core/Pipeline/RangedArrays.h"
#include "Core/Pipeline/Views/TrueDataRoute.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkFieldData.h"
#include "Core/Pipeline/VtkParticles.h"

#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkStringArray.h>

using Pipeline = vtkStreamingDemandDrivenPipeline;

struct vtkSluiceParticleReader::vtkInternals
{
  explicit vtkInternals(vtkSluiceParticleReader* reader)
    : Route(reader, reader->TrueSource())
  {
  }

  sluice::TrueDataRoute Route;
  std::optional<sluice::ParticleReader> Reader;
  std::string OpenedName;
  std::string OpenFailure;
  std::string Summary;
  sluice::ReadCounts Reported;
  bool IsCutForViews = false; // Of the last update.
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

void ShowRangesOfAll(const sluice::ParticleStep& step, vtkPointData* sample)
{
  for (size_t at = 1; at < step.arrays.size(); ++at)
  {
    vtkDataArray* array = sample->GetArray(step.arrays[at].name.c_str());
    sample->AddArray(sluice::WithWideRanges(array, sluice::RangesOf(step, at)));
  }
}
}

vtkStandardNewMacro(vtkSluiceParticleReader);

vtkSluiceParticleReader::vtkSluiceParticleReader()
  : Internals(std::make_unique<vtkInternals>(this))
{
  this->SetNumberOfInputPorts(0);
}

vtkSluiceParticleReader::~vtkSluiceParticleReader()
{
  this->SetFileName(nullptr);
  this->SetRangeArray(nullptr);
}

sluice::TrueDataSource vtkSluiceParticleReader::TrueSource()
{
  return { [this] { return this->Internals->Reader && this->Internals->IsCutForViews; },
    [](vtkInformation*) {},
    [this](vtkAlgorithm* algorithm, vtkInformation* output)
    { return this->Read(algorithm, output); } };
}

void vtkSluiceParticleReader::SetExecutive(vtkExecutive* executive)
{
  this->Superclass::SetExecutive(executive);
  this->Internals->Route.WatchOutput(executive);
}

int vtkSluiceParticleReader::ComputePipelineMTime(vtkInformation* request,
  vtkInformationVector** inputs, vtkInformationVector* outputs, int port, vtkMTimeType* time)
{
  if (this->ParticleBudget == ForViewsOnly)
  {
    this->Internals->Route.MoveConsumers();
  }
  return this->Superclass::ComputePipelineMTime(request, inputs, outputs, port, time);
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

void vtkSluiceParticleReader::Measure()
{
  sluice::Bounds bounds{ {}, { 1, 1, 1 } };
  try
  {
    if (this->Internals->Reader)
    {
      bounds = sluice::DescribeParticles(this->Internals->Reader->store()).bounds;
    }
  }
  catch (const sluice::Error&)
  {
    // Summary shows the same failure.
  }
  std::ranges::copy(bounds.low, this->DataPosition);
  std::ranges::copy(bounds.Size(), this->DataLength);
}

const char* vtkSluiceParticleReader::Describe(bool asJson)
{
  vtkInternals& state = *this->Internals;
  state.Summary = state.OpenFailure;
  try
  {
    if (state.Reader)
    {
      sluice::Description description = sluice::DescribeParticles(state.Reader->store());
      if (this->ParticleBudget == ForViewsOnly &&
        static_cast<double>(*description.particles) > ViewBudget)
      {
        description.preview =
          sluice::Text("a preview, a sample of ", static_cast<int64_t>(ViewBudget), " particles");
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
    state.OpenFailure = sluice::RunJob(this, {}, open).value_or("");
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
  state.IsCutForViews = false;
  if (state.Reader)
  {
    const bool succeeded = this->Read(this, outputs->GetInformationObject(0));
    this->SetErrorCode(succeeded ? vtkErrorCode::NoError : vtkErrorCode::FileFormatError);
  }
  return 1;
}

// The algorithm is the reader itself, or else the filter that gives others every particle.
bool vtkSluiceParticleReader::Read(vtkAlgorithm* algorithm, vtkInformation* info)
{
  vtkInternals& state = *this->Internals;
  const bool is_for_views = this->ParticleBudget == ForViewsOnly && algorithm == this;
  const double asked = this->ParticleBudget == ForViewsOnly ? 0 : this->ParticleBudget;
  const double budget = is_for_views ? ViewBudget : asked;
  vtkPolyData* output = vtkPolyData::GetData(info);
  const sluice::ParticleStore& store = state.Reader->store();
  const uint32_t step = sluice::RequestedStep(store.series().times, info);
  const int pieces = std::max(Pipeline::GetUpdateNumberOfPieces(info), 1);
  const auto read = [&](sluice::Job& job)
  {
    if (!(budget >= 1) && budget != 0)
    {
      throw sluice::Error("ParticleBudget is ", budget,
        "; it must be at least 1, 0 for no limit, or -1 to limit only views.");
    }
    const auto box =
      this->UseBox ? sluice::ParseBox(this->BoxPosition, this->BoxLength) : std::nullopt;
    const sluice::ParticleQuery query{ step,
      { this->Level, this->LevelSize, this->LevelScale, budget },
      box ? box : sluice::ParseBounds(this->Bounds, "Bounds"),
      this->RangeArray ? this->RangeArray : "", { this->Range[0], this->Range[1] },
      Pipeline::GetUpdatePiece(info), pieces };
    sluice::ParticleOutput particles;
    const auto answer = state.Reader->Read(job, query,
      [&](const sluice::ParticleArrays& arrays, int64_t count)
      { return particles.Allocate(arrays, count); });
    const bool is_sample = answer.prefix < answer.total;
    job.Together(
      [&]
      {
        particles.MoveTo(job.team(), output);
        if (is_sample && !query.bounds && !(query.range.low <= query.range.high))
        {
          ShowRangesOfAll(*answer.step, output->GetPointData());
        }
      });
    DescribeSample(answer, output->GetFieldData());
    const sluice::ReadCounts before = std::exchange(state.Reported, store.files().counts());
    sluice::AddReads(job.ranks(), state.Reported.reads - before.reads,
      state.Reported.bytes - before.bytes, output->GetFieldData());
    const bool is_cut = is_sample && query.limits.Most(pieces) == static_cast<int64_t>(ViewBudget);
    state.IsCutForViews |= is_cut && is_for_views;
    // States that were saved when this budget was the default still hold it, though their users
    // never chose a sample.
    if (is_cut && asked == ViewBudget && !std::exchange(state.HasSaidItIsASample, true))
    {
      job.Warn(sluice::Text("Showing a sample of ", query.limits.Most(pieces), " of the ",
        answer.total, " particles in ", sluice::Quoted(store.name()),
        ". Filters and writers get the sample too. Set ParticleBudget to -1 to give them all."));
    }
  };
  const bool failed =
    sluice::RunJob(algorithm, { .alone = pieces != sluice::RankCount() }, read).has_value();
  if (!store.series().times.empty())
  {
    output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), store.series().times[step]);
  }
  return !failed;
}

void vtkSluiceParticleReader::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "FileName: " << (this->FileName != nullptr ? this->FileName : "(none)") << "\n";
  os << indent << "Level: " << this->Level << "\n";
  os << indent << "ParticleBudget: " << this->ParticleBudget << "\n";
}

// ParaView fits the box to the data once that is open. While the box is not in use, that must not
// count as a change, which would make the reader run again.
void vtkSluiceParticleReader::SetBoxPosition(double x, double y, double z)
{
  const std::array before = std::to_array(this->BoxPosition);
  std::ranges::copy(std::array{ x, y, z }, this->BoxPosition);
  if (this->UseBox != 0 && before != std::to_array(this->BoxPosition))
  {
    this->Modified();
  }
}

void vtkSluiceParticleReader::SetBoxLength(double x, double y, double z)
{
  const std::array before = std::to_array(this->BoxLength);
  std::ranges::copy(std::array{ x, y, z }, this->BoxLength);
  if (this->UseBox != 0 && before != std::to_array(this->BoxLength))
  {
    this->Modified();
  }
}
