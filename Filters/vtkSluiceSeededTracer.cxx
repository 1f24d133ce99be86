#include "vtkSluiceSeededTracer.h"

#include "Core/Pipeline/FacetInput.h"
#include "Core/Pipeline/SeedInput.h"
#include "Filters/PatchSeeds.h"
#include "Filters/TraceRequest.h"
#include "Filters/WidgetSeeds.h"

#include <vtkDataObject.h>
#include <vtkInformation.h>

void vtkSluiceSeededTracer::SetBoundariesConnection(vtkAlgorithmOutput* boundaries)
{
  this->SetInputConnection(sluice::kBoundariesPort, boundaries);
}

void vtkSluiceSeededTracer::AddSampleArray(const char* name)
{
  if (name != nullptr && *name != '\0')
  {
    this->SampleArrays.emplace_back(name);
    this->Modified();
  }
}

void vtkSluiceSeededTracer::ClearSampleArrays()
{
  this->SampleArrays.clear();
  this->Modified();
}

int vtkSluiceSeededTracer::FillOutputPortInformation(int, vtkInformation* info)
{
  info->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkPolyData");
  return 1;
}

void vtkSluiceSeededTracer::FillOptions(sluice::TraceOptions& options)
{
  this->Superclass::FillOptions(options);
  options.max_length = this->MaximumLength;
  options.record_every = this->RecordInterval > 0 ? 1 : this->RecordEvery;
  options.record_interval = this->RecordInterval;
  options.has_vorticity = this->ComputeVorticity;
}

vtkDataObject* vtkSluiceSeededTracer::UpdateSeeds(
  sluice::Upstream& source, const sluice::TraceRequest& request, double time)
{
  if (this->GetLive() || source.IsSimulation())
  {
    source.FollowLatest(request.pipeline_time);
  }
  return source.Update(time);
}

sluice::SeedSet vtkSluiceSeededTracer::EmptySeedSet()
{
  sluice::SeedSet set;
  const bool isWidget = this->SeedsComeFromWidget();
  set.moves_into_plane = isWidget || this->MoveSeedsIntoPlane;
  set.are_lon_lat = !isWidget && this->SeedCoordinates != GRID;
  set.have_depths = set.are_lon_lat && this->SeedCoordinates == LON_LAT_DEPTH;
  return set;
}

vtkSmartPointer<vtkDataObject> vtkSluiceSeededTracer::SeedPoints(
  sluice::Upstream& source, const sluice::TraceRequest& request, double time)
{
  vtkSmartPointer<vtkDataObject> points = this->UpdateSeeds(source, request, time);
  if (const auto patch = this->SeedsComeFromWidget() ? sluice::PatchAskedFor(points) : std::nullopt)
  {
    sluice::Upstream input(request.job, this, 0, "Input");
    points = sluice::PointsOnPatch(request.job, this->UpdateSeeds(input, request, time), *patch);
    input.RestoreData();
  }
  return points;
}

sluice::SeedSet vtkSluiceSeededTracer::ReadSeedSet(
  sluice::Upstream& source, sluice::TraceRequest& request, double time)
{
  sluice::SeedSet set = this->EmptySeedSet();
  const bool isWidget = this->SeedsComeFromWidget();
  const auto arrays = std::make_shared<sluice::SeedArrays>();
  const vtkSmartPointer<vtkDataObject> points = this->SeedPoints(source, request, time);
  set.seeds = sluice::ReadSeeds(request.job, points, isWidget ? nullptr : arrays.get());
  set.releases.arrays = arrays;
  set.unplaced_widget = this->UnplacedWidget(request);
  request.options.physics.seeds_settle = arrays->Find("SettlingVelocity", 1).has_value();
  this->ReadSurfaces(request, time);
  return set;
}

void vtkSluiceSeededTracer::ReadSurfaces(sluice::TraceRequest& request, double time)
{
  if (this->GetNumberOfInputConnections(sluice::kBoundariesPort) > 0)
  {
    this->ReadSurfacesOf(sluice::kBoundariesPort, "Boundaries", request, time);
  }
}

void vtkSluiceSeededTracer::ReadSurfacesOf(
  int port, const char* property, sluice::TraceRequest& request, double time)
{
  sluice::Upstream source(request.job, this, port, property);
  request.surfaces = std::make_shared<std::vector<sluice::FacetBlock>>(sluice::ReadFacets(
    request.job, this->UpdateSeeds(source, request, time), property, port == sluice::kRegionsPort));
  source.RestoreData();
}

void vtkSluiceSeededTracer::TraceFrozen(sluice::TraceRequest& request,
  const std::vector<int>& directions,
  const std::function<void(sluice::SeedSet&, const std::vector<sluice::Interval>&)>& follow)
{
  const double time = request.input.ClampTime(request.pipeline_time);
  sluice::Upstream source(request.job, this, this->SeedPort(), "SeedSource");
  sluice::SeedSet seeds = this->ReadSeedSet(source, request, time);
  seeds.releases.times = { time };
  seeds.releases.directions = directions;
  seeds.PlaceIn(request.Open(time, directions[0]));
  follow(seeds, { request.input.timeline().FrozenAt(time) });
  request.Close();
  source.RestoreData();
}

// A SeedSource may come from the simulation, and so change with every step.
vtkMTimeType vtkSluiceSeededTracer::GetSettingsTime()
{
  if (!this->SeedsComeFromWidget())
  {
    return this->GetMTime();
  }
  auto* widget = vtkDemandDrivenPipeline::SafeDownCast(this->GetInputExecutive(2, 0));
  return std::max(this->GetMTime(), widget->GetPipelineMTime());
}

vtkAlgorithm* vtkSluiceSeededTracer::UnplacedWidget(const sluice::TraceRequest& request)
{
  if (!this->SeedsComeFromWidget())
  {
    return nullptr;
  }
  vtkAlgorithm* widget =
    sluice::VisibleProducer({ this->GetInputAlgorithm(sluice::kSeedWidgetPort, 0) }).algorithm;
  return sluice::AnyRank(request.job.ranks(), sluice::AwaitsBounds(widget)) ? widget : nullptr;
}

bool vtkSluiceSeededTracer::SeedsComeFromWidget()
{
  return this->GetNumberOfInputConnections(1) == 0 && this->GetNumberOfInputConnections(2) > 0;
}

void vtkSluiceSeededTracer::WarnOfTerminalSpeed(sluice::TraceRequest& request) const
{
  if (this->TerminalSpeed != 0)
  {
    request.job.Warn("TerminalSpeed stops streamlines only, and has no effect here.");
  }
}
