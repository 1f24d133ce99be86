#include "vtkSluiceFTLE.h"

#include "Core/Analyses/Ftle.h"
#include "Core/Analyses/FtlePlan.h"
#include "Core/Pipeline/PagedHandle.h"
#include "Core/Pipeline/PipelineInformation.h"
#include "Core/Pipeline/PolyDataParts.h"
#include "Core/Pipeline/VtkGrids.h"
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

sluice::FieldSize SizeOfInput(vtkAlgorithm* tracer)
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
  return zones.empty() ? sluice::FieldSize() : sluice::GuessFieldSize(zones);
}

sluice::Index3 Counts(vtkSluiceFTLE* tracer, const std::optional<sluice::Bounds>& bounds)
{
  const int* wanted = tracer->GetSampleDimensions();
  return sluice::SampleCounts({ wanted[0], wanted[1], wanted[2] }, bounds, SizeOfInput(tracer));
}
}

vtkStandardNewMacro(vtkSluiceFTLE);

vtkSluiceFTLE::vtkSluiceFTLE()
{
  this->SetDuration(1);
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

  const auto bounds = sluice::ParseBounds(this->SampleBounds, "SampleBounds");
  const sluice::Index3 counts = Counts(this, bounds);
  output->Set(Pipeline::WHOLE_EXTENT(), sluice::ToExtent({ {}, counts }).data(), 6);
  const sluice::PagedField* field = PagedFieldOf(this);
  if (field != nullptr && field->catalog().IsOneStraightGrid() &&
    this->OwnConventions().Over(field->catalog().conventions).vertical.empty())
  {
    const sluice::Grid& grid = field->catalog().grid(0);
    const sluice::Lattice lattice(grid);
    const sluice::FieldPlace place{ lattice.frame(), lattice.Walls(),
      { grid.IsFlat(0), grid.IsFlat(1), grid.IsFlat(2) } };
    sluice::AdvertiseGeometry(sluice::SampleGrid(counts, bounds, place), output);
  }
  const std::vector<double> times = sluice::AdvertisedTimes(output);
  sluice::AdvertiseTimes(
    sluice::WindowStarts(times, this->GetDuration(), this->SingleDirection()), output);
}

void vtkSluiceFTLE::Trace(sluice::TraceRequest& request)
{
  request.input.RequireSteps();
  const int direction = this->SingleDirection();
  const auto bounds = sluice::ParseBounds(this->SampleBounds, "SampleBounds");
  const sluice::Index3 counts = Counts(this, bounds);
  const double start = sluice::ClampTime(
    sluice::WindowStarts(request.input.times(), request.options.duration, direction),
    request.pipeline_time);

  sluice::FlowField& field = request.Open(start, direction);
  const sluice::FieldPlace place = sluice::PlaceOfField(field, counts);
  const sluice::Grid samples = sluice::SampleGrid(counts, bounds, place);
  vtkInformation* info = request.outputs->GetInformationObject(0);
  const sluice::Box part =
    sluice::Intersection(sluice::FromExtent(Pipeline::GetUpdateExtent(info)), samples.PointBox());
  request.options.record_every = 0;
  const sluice::Ftle ftle(field, place.bounds, samples, part, start, direction, request.options);

  vtkImageData* output = vtkImageData::GetData(info);
  output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), start);
  request.job.Together(
    [&]
    {
      vtkPointData* arrays = output->GetPointData();
      auto* exponents = sluice::AddArray<double>(arrays, "FTLE", part.Count());
      auto* flowMap = sluice::AddArray<double>(arrays, "FlowMap", part.Count(), 3);
      auto* valid = sluice::AddArray<uint8_t>(arrays, "Valid", part.Count());
      arrays->SetActiveScalars("FTLE");
      sluice::SetGeometry(output, sluice::Crop(samples, part));
      ftle.Write(request.job.team(), exponents, reinterpret_cast<sluice::Vec3*>(flowMap), valid);
    });
}
