#include "vtkSluiceFTLE.h"

#include "Core/Analyses/Ftle.h"
#include "Core/Analyses/FtlePlan.h"
#include "Core/Pipeline/Boundary.h"
#include "Core/Pipeline/Lineage.h"
#include "Core/Pipeline/PagedHandle.h"
#include "Core/Pipeline/PipelineInformation.h"
#include "Core/Pipeline/PolyDataParts.h"
#include "Core/Pipeline/VtkFieldData.h"
#include "Core/Pipeline/VtkGrids.h"
#include "Filters/InputPace.h"
#include "Filters/TraceRequest.h"

#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkStreamingDemandDrivenPipeline.h>

using Pipeline = vtkStreamingDemandDrivenPipeline;

namespace
{
// The output's size is needed before any data. A paged source has all the geometry by then, and
// most other inputs their extent.
const sluice::PagedField* PagedFieldOf(vtkAlgorithm* tracer)
{
  const sluice::PagedHandle* source = sluice::DirectPagedSource(tracer);
  return source != nullptr ? source->field().get() : nullptr;
}

std::optional<sluice::FieldSize> AdvertisedSize(vtkAlgorithm* tracer)
{
  std::vector<sluice::Grid> zones;
  if (const sluice::PagedField* field = PagedFieldOf(tracer))
  {
    for (const sluice::Zone& zone : field->catalog().zones)
    {
      zones.push_back({ .kind = zone.grid.kind, .points = zone.grid.points });
    }
  }
  else if (tracer->GetNumberOfInputConnections(0) > 0)
  {
    const sluice::Box extent = sluice::AdvertisedExtent(tracer->GetInputInformation());
    vtkDataObject* data = tracer->GetInputDataObject(0, 0);
    const bool isCurved = data != nullptr && data->IsA("vtkStructuredGrid");
    if (!extent.Empty())
    {
      zones.push_back(
        { .kind = isCurved ? sluice::GridKind::kCurvilinear : sluice::GridKind::kImage,
          .points = extent.Sizes() });
    }
  }
  return zones.empty() ? std::nullopt : std::optional(sluice::GuessFieldSize(zones));
}

std::optional<sluice::Bounds> BoundsToSample(vtkSluiceFTLE* tracer)
{
  const auto bounds = sluice::ParseBounds(tracer->GetSampleBounds(), "SampleBounds");
  return bounds || !tracer->GetUseBox()
    ? bounds
    : sluice::ParseBox(tracer->GetBoxPosition(), tracer->GetBoxLength());
}

// An in-memory mesh has no extent, so only its data can tell whether it is flat. It is collective.
sluice::FieldSize SizeOfMesh(vtkAlgorithm* tracer)
{
  sluice::FieldSize size;
  try
  {
    sluice::Job job(sluice::AllRanks());
    sluice::Upstream input(job, tracer, 0, "Input");
    vtkDataObject* data = tracer->GetInputDataObject(0, 0);
    if (!sluice::AnyRank(job.ranks(), !sluice::NonEmptyLeaves(data).empty()))
    {
      data = input.Update(input.RequestedTime());
    }
    if (sluice::HasUnstructuredPart(job, data))
    {
      size.points = sluice::ImageSizeLike(job, data);
    }
  }
  catch (const sluice::Error&)
  {
    // The execution meets the same error, and reports it.
  }
  return size;
}

sluice::Index3 Counts(
  vtkSluiceFTLE* tracer, const std::optional<sluice::Bounds>& bounds, const sluice::FieldSize& size)
{
  const int* wanted = tracer->GetSampleDimensions();
  return sluice::SampleCounts({ wanted[0], wanted[1], wanted[2] }, bounds, size);
}

sluice::Ftle OpenWindow(vtkSluiceFTLE* tracer, const sluice::FieldSize& size,
  sluice::TraceRequest& request, double start, int direction)
{
  const auto bounds = BoundsToSample(tracer);
  const sluice::Index3 counts = Counts(tracer, bounds, size);
  for (const sluice::Index3& theirs : sluice::AllGatherValue(request.job.ranks(), counts))
  {
    if (theirs != counts)
    {
      throw sluice::Error(
        "SampleDimensions must be set, because the ranks disagree about the input's whole extent.");
    }
  }
  const sluice::FieldPlace place = sluice::PlaceOfField(*request.field, counts);
  const sluice::Grid samples = sluice::SampleGrid(counts, bounds, place);
  const int* extent = Pipeline::GetUpdateExtent(request.outputs->GetInformationObject(0));
  const sluice::Box part = sluice::Intersection(sluice::FromExtent(extent), samples.PointBox());
  request.options.record_every = 0;
  return { *request.field, place.bounds, samples, part, start, direction, request.options };
}

void ShowWindow(sluice::TraceRequest& request, const sluice::Ftle& ftle)
{
  vtkImageData* output = vtkImageData::GetData(request.outputs);
  output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), ftle.start_time());
  request.start_time = ftle.start_time();
  request.job.Together(
    [&]
    {
      vtkPointData* arrays = output->GetPointData();
      auto* exponents = sluice::AddArray<double>(arrays, "FTLE", ftle.PointCount());
      auto* flowMap = sluice::AddArray<double>(arrays, "FlowMap", ftle.PointCount(), 3);
      auto* valid = sluice::AddArray<uint8_t>(arrays, "Valid", ftle.PointCount());
      arrays->SetActiveScalars("FTLE");
      sluice::SetGeometry(output, ftle.PartGrid());
      ftle.Write(request.job.team(), exponents, reinterpret_cast<sluice::Vec3*>(flowMap), valid);
    });
}
}

vtkStandardNewMacro(vtkSluiceFTLE);

vtkSluiceFTLE::vtkSluiceFTLE()
  : InputSize(std::make_unique<sluice::FieldSize>())
{
  this->SetDuration(1);
}

vtkSluiceFTLE::~vtkSluiceFTLE() = default;

double* vtkSluiceFTLE::GetDurationRange()
{
  const auto [times, crossing] = sluice::PaceOfInput(this);
  const bool changes = times.size() > 1;
  this->DurationRange[0] = changes ? times[times.size() / 2] - times[0] : crossing.value_or(1);
  this->DurationRange[1] = changes ? times.back() - times[0] : 10 * this->DurationRange[0];
  return this->DurationRange;
}

int vtkSluiceFTLE::FillOutputPortInformation(int, vtkInformation* info)
{
  info->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkImageData");
  return 1;
}

void vtkSluiceFTLE::Advertise(vtkInformation* output)
{
  output->Set(CAN_PRODUCE_SUB_EXTENT(), 1);
  // After an error here, the request must still be one that gets executed and reports it.
  output->Set(Pipeline::WHOLE_EXTENT(), 0, 0, 0, 0, 0, 0);
  output->Remove(vtkDataObject::ORIGIN());
  output->Remove(vtkDataObject::SPACING());
  output->Remove(vtkDataObject::DIRECTION());

  const auto bounds = BoundsToSample(this);
  const auto advertised = AdvertisedSize(this);
  *this->InputSize = advertised ? *advertised : SizeOfMesh(this);
  const sluice::Index3 counts = Counts(this, bounds, *this->InputSize);
  output->Set(Pipeline::WHOLE_EXTENT(), sluice::ToExtent({ {}, counts }).data(), 6);
  if (const sluice::PagedField* field = PagedFieldOf(this))
  {
    const sluice::Catalog& catalog = field->catalog();
    if (const auto place =
          sluice::PlaceFromCatalog(catalog, this->OwnConventions().Over(catalog.conventions)))
    {
      sluice::AdvertiseGeometry(sluice::SampleGrid(counts, bounds, *place), output);
    }
  }
  if (this->GetLive())
  {
    return;
  }
  const std::vector<double> times = sluice::AdvertisedTimes(output);
  sluice::AdvertiseTimes(sluice::WindowStarts(times, this->GetDuration(), this->SingleDirection(),
                           sluice::Timeline(times, this->GetTimePeriod()).repeats()),
    output);
}

void vtkSluiceFTLE::Trace(sluice::TraceRequest& request)
{
  request.input.RequireSteps();
  if (this->WindowInterval != 0)
  {
    request.job.Warn("WindowInterval has no effect while Live is off.");
  }
  const int direction = this->SingleDirection();
  const std::vector<double>& times = request.input.times();
  const sluice::Timeline timeline = request.input.timeline();
  const double duration = request.options.duration;
  const auto starts = sluice::WindowStarts(times, duration, direction, timeline.repeats());
  const double start = timeline.repeats() ? request.input.ClampTime(request.pipeline_time)
                                          : sluice::ClampTime(starts, request.pipeline_time);
  sluice::FlowField& field = request.Open(start, direction);
  sluice::Ftle ftle = OpenWindow(this, *this->InputSize, request, start, direction);
  ftle.Advance(field, timeline.IntervalsFrom(start, direction, start + direction * duration));
  ShowWindow(request, ftle);
}

void vtkSluiceFTLE::TraceLive(sluice::TraceRequest& request)
{
  sluice::LiveRun& run = *request.live;
  if (!run.ftle)
  {
    run.ftle.emplace(run.first, request.options.duration, this->WindowInterval);
  }
  sluice::FlowField& field = request.OpenLive();
  const auto open = [&](double start)
  { return OpenWindow(this, *this->InputSize, request, start, 1); };
  if (const auto closed = run.ftle->Advance(field, run.Intervals(request.input.times()), open))
  {
    ShowWindow(request, *closed);
    run.start = closed->start_time();
  }
  else
  {
    run.RestoreOutputs(request.outputs);
  }
  request.shown_time = request.start_time;
  sluice::AddCount(
    vtkDataObject::GetData(request.outputs)->GetFieldData(), "WindowsClosed", run.ftle->closed());
}
