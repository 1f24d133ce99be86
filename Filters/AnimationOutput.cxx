#include "Filters/AnimationOutput.h"

#include <vtkCellData.h>
#include <vtkPointData.h>

#include "Core/Pipeline/PolyDataParts.h"
#include "Core/Pipeline/SeedColumns.h"
#include "Filters/CurveOutput.h"
#include "Filters/SeamCuts.h"

namespace sluice {
namespace {

void WriteParticles(const TraceRequest& request, const SeededParticles& seeded,
                    const Animation::Frame& frame, vtkPolyData* output) {
  const FlowField& field = *request.field;
  const int64_t count = std::ssize(frame.particles);
  vtkPointData* arrays = output->GetPointData();
  Vec3* points = AddPoints(output, count);
  auto* ids = AddArray<vtkIdType>(arrays, "ParticleId", count);
  auto* seed_ids = AddArray<vtkIdType>(arrays, "SeedIds", count);
  auto* ages = AddArray<double>(arrays, "Age", count);
  auto* release_times = AddArray<double>(arrays, "ReleaseTime", count);
  if (request.options.physics.is_inertial) AddOwnVelocities(field, frame.bodies, arrays);
  const std::vector<SampleColumn> columns = AddSampleArrays(field, count, arrays);
  const double* samples = frame.samples.data();
  for (int64_t at = 0; at < count; ++at) {
    const Particle& particle = frame.particles[at];
    points[at] = field.geometry().space().Wrapped(field.PlaceOf(particle));
    ids[at] = particle.id;
    seed_ids[at] = seeded.SeedOf(frame.places[at]).id;
    ages[at] = particle.age;
    release_times[at] = particle.release_time;
    for (const SampleColumn& column : columns) samples = column.Take(samples, at);
  }
  WriteSeedArrays(
      *seeded.releases.arrays, seeded.rows, count,
      [&](int64_t at) { return frame.places[at] / seeded.PerSeed(); }, arrays);
  arrays->SetActiveScalars("Age");
  output->SetVerts(Vertices(request.job.team(), count));
}

void WriteTrails(const FlowField& field, const Animation::Frame& frame, vtkPolyData* output) {
  std::vector<int64_t> offsets{0};
  for (const auto& trail : frame.trails) {
    if (!trail.empty()) offsets.push_back(offsets.back() + std::ssize(trail));
  }
  vtkPointData* arrays = output->GetPointData();
  Vec3* points = AddPoints(output, offsets.back());
  auto* ids = AddArray<vtkIdType>(arrays, "ParticleId", offsets.back());
  auto* ages = AddArray<double>(arrays, "Age", offsets.back());
  for (size_t at = 0; at < frame.trails.size(); ++at) {
    for (const Animation::TrailPoint& point : frame.trails[at]) {
      *points++ = field.geometry().basis().PointToWorld(point.position);
      *ids++ = frame.particles[at].id;
      *ages++ = point.age;
    }
  }
  arrays->SetActiveScalars("Age");
  output->SetLines(ConsecutiveCells(field.job().team(), offsets));
  CutAtSeams(field.geometry().space(), offsets, true, field.job().team(), output);
}

}  // namespace

void WriteFrame(TraceRequest& request, const Animation& animation, const Animation::Frame& frame) {
  request.job.Together([&] {
    WriteParticles(request, animation.seeded(), frame, vtkPolyData::GetData(request.outputs, 0));
    WriteTrails(*request.field, frame, vtkPolyData::GetData(request.outputs, 1));
  });
}

}  // namespace sluice
