#include "vtkSluiceFTLE.h"

#include "Core/Analyses/Ftle.h"
#include "Core/Pipeline/PipelineInformation.h"
#include "Core/Pipeline/PolyDataParts.h"
#include "Core/Pipeline/VtkFieldData.h"
#include "Core/Pipeline/VtkGrids.h"
#include "Filters/InputPace.h"
#include "Filters/SampleImage.h"
#include "Filters/TraceRequest.h"

#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>

namespace
{
std::optional<sluice::Bounds> BoundsToSample(vtkSluiceFTLE* tracer)
{
  const auto bounds = sluice::ParseBounds(tracer->GetSampleBounds(), "SampleBounds");
  return bounds || !tracer->GetUseBox()
    ? bounds
    : sluice::ParseBox(tracer->GetBoxPosition(), tracer->GetBoxLength());
}

sluice::Ftle OpenWindow(vtkSluiceFTLE* tracer, const sluice::FieldSize& size,
  const sluice::StretchRule& rule, sluice::TraceRequest& request, double start, int direction)
{
  const auto bounds = BoundsToSample(tracer);
  const sluice::Index3 counts =
    sluice::AgreedCounts(request.job, tracer->GetSampleDimensions(), bounds, size);
  const sluice::FieldPlace place = sluice::PlaceOfField(*request.field, counts);
  const sluice::Grid samples = sluice::SampleGrid(counts, bounds, place);
  request.options.record_every = 0;
  return { *request.field, place.bounds, samples, sluice::RequestedPart(request.outputs, samples),
    start, direction, request.options, rule };
}

void ShowWindow(
  sluice::TraceRequest& request, const sluice::Ftle& ftle, const sluice::StretchRule& rule)
{
  vtkImageData* output = vtkImageData::GetData(request.outputs);
  output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), ftle.start_time());
  request.start_time = ftle.start_time();
  request.job.Together(
    [&]
    {
      vtkPointData* arrays = output->GetPointData();
      const int64_t count = ftle.PointCount();
      const bool isOfSize = rule.separation_factor > 0;
      const char* name = isOfSize ? "FSLE" : "FTLE";
      auto* exponents = sluice::AddArray<double>(arrays, name, count);
      auto* flowMap = isOfSize ? nullptr : sluice::AddArray<double>(arrays, "FlowMap", count, 3);
      auto* valid = sluice::AddArray<uint8_t>(arrays, "Valid", count);
      auto* times =
        rule.NeedsHistory() ? sluice::AddArray<double>(arrays, "IntegrationTime", count) : nullptr;
      arrays->SetActiveScalars(name);
      sluice::SetGeometry(output, ftle.PartGrid());
      ftle.Write(
        request.job.team(), { exponents, valid, reinterpret_cast<sluice::Vec3*>(flowMap), times });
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

sluice::StretchRule vtkSluiceFTLE::Rule()
{
  return { .keeps_leaving = this->KeepLeavingParticles };
}

void vtkSluiceFTLE::FillOptions(sluice::TraceOptions& options)
{
  this->Superclass::FillOptions(options);
  if (options.physics.Diffuses())
  {
    throw sluice::Error(options.physics.has_diffusivity_array ? "DiffusivityArray" : "Diffusivity",
      " must be unset for FTLE and FSLE: they measure how the flow parts neighbours, and random ",
      "jumps would part them whatever the flow.");
  }
}

void vtkSluiceFTLE::Advertise(vtkInformation* output)
{
  sluice::AdvertiseUnknownImage(output);
  const auto bounds = BoundsToSample(this);
  *this->InputSize = sluice::SizeOfInput(this);
  const sluice::Index3 counts =
    sluice::AdvertiseImage(this->SampleDimensions, bounds, *this->InputSize, output);
  if (const sluice::PagedField* field = sluice::PagedFieldOf(this))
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
  sluice::Ftle ftle = OpenWindow(this, *this->InputSize, this->Rule(), request, start, direction);
  ftle.Advance(field, timeline.IntervalsFrom(start, direction, start + direction * duration));
  ShowWindow(request, ftle, this->Rule());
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
  { return OpenWindow(this, *this->InputSize, this->Rule(), request, start, 1); };
  if (const auto closed = run.ftle->Advance(field, run.Intervals(request.input.times()), open))
  {
    ShowWindow(request, *closed, this->Rule());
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
