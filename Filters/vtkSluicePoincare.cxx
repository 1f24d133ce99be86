#include "vtkSluicePoincare.h"

#include "Core/Analyses/Poincare.h"
#include "Core/Pipeline/PolyDataParts.h"
#include "Core/Pipeline/UnsetValues.h"
#include "Filters/TraceRequest.h"

#include <vtkObjectFactory.h>
#include <vtkPointData.h>

vtkStandardNewMacro(vtkSluicePoincare);

void vtkSluicePoincare::Advertise(vtkInformation* output)
{
  if (this->Frozen)
  {
    // NOLINTNEXTLINE(bugprone-parent-virtual-call): it keeps the input's times, as streamlines do.
    this->vtkSluiceTracer::Advertise(output);
    return;
  }
  this->Superclass::Advertise(output);
}

void vtkSluicePoincare::Trace(sluice::TraceRequest& request)
{
  if (!this->Frozen)
  {
    this->Superclass::Trace(request);
    return;
  }
  if (this->HasReleaseSettings())
  {
    throw sluice::Error("Frozen releases one particle for each seed, at the current time. Clear ",
      "StartOffset, StartDate, ReleaseTimeArray and ReleaseCount.");
  }
  this->TraceFrozen(request, { this->SingleDirection() },
    [&](sluice::SeedSet& seeds, const std::vector<sluice::Interval>& frozen)
    { this->Follow(request, &seeds, frozen); });
}

std::unique_ptr<sluice::WatchedParticles> vtkSluicePoincare::Watch(
  sluice::TraceRequest& request, sluice::SeedSet& seeds)
{
  sluice::PoincareSection::Options plane{ std::to_array(this->Origin), std::to_array(this->Normal),
    this->Crossings };
  if (sluice::AnyRank(request.job.ranks(), plane.origin == sluice::kUnsetPoint))
  {
    plane.origin = request.field->MeasureBoundsInWorld().Centre();
  }
  plane.Check();
  return std::make_unique<sluice::PoincareSection>(
    *request.field, std::move(seeds.seeds), seeds.releases, request.options, plane);
}

void vtkSluicePoincare::Show(sluice::TraceRequest& request, const sluice::WatchedParticles& watched)
{
  const auto crossings =
    static_cast<const sluice::PoincareSection&>(watched).Crossings(request.job);
  request.job.Together(
    [&]
    {
      vtkPolyData* output = vtkPolyData::GetData(request.outputs);
      vtkPointData* arrays = output->GetPointData();
      const int64_t count = std::ssize(crossings);
      sluice::Vec3* points = sluice::AddPoints(output, count);
      auto* ids = sluice::AddArray<vtkIdType>(arrays, "ParticleId", count);
      auto* seedIds = sluice::AddArray<vtkIdType>(arrays, "SeedIds", count);
      auto* numbers = sluice::AddArray<vtkIdType>(arrays, "Crossing", count);
      auto* times = sluice::AddArray<double>(arrays, "IntegrationTime", count);
      for (const sluice::PoincareSection::Crossing& crossing : crossings)
      {
        *points++ = crossing.point;
        *ids++ = crossing.particle_id;
        *seedIds++ = crossing.particle_id / watched.seeded().PerSeed();
        *numbers++ = crossing.number;
        *times++ = crossing.time;
      }
      arrays->SetActiveScalars("ParticleId");
      output->SetVerts(sluice::Vertices(request.job.team(), count));
    });
}
