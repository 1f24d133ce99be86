#include "Filters/CurveOutput.h"

#include <vtkCellData.h>
#include <vtkPointData.h>

#include "Core/Grid/Masks.h"
#include "Core/Pipeline/PolyDataParts.h"
#include "Filters/SeamCuts.h"

namespace sluice {
namespace {

void* AddVelocity(const FlowField& field, int64_t points, vtkPointData* to) {
  const std::string& name = field.catalog().arrays[field.arrays().velocity].name;
  const auto array =
      NewArray(name, field.geometry().HasFloatVelocity() ? VTK_FLOAT : VTK_DOUBLE, 3, points);
  to->SetVectors(array);
  return DataOf(array);
}

}  // namespace

std::vector<SampleColumn> AddSampleArrays(const FlowField& field, int64_t points,
                                          vtkPointData* to) {
  std::vector<SampleColumn> columns;
  for (const uint32_t index : field.arrays().samples) {
    ArrayInfo info = field.catalog().AtOneLevel(field.catalog().arrays[index]);
    const bool is_float = info.type == ScalarType::kFloat32;
    info.type = is_float ? ScalarType::kFloat32 : ScalarType::kFloat64;
    const auto array = NewArray(info, points);
    to->AddArray(array);
    columns.push_back({DataOf(array), info.components, is_float});
  }
  return columns;
}

void CheckOutputNames(const FlowField& field, const std::vector<std::string_view>& reserved) {
  const auto check = [&](uint32_t array, const char* property) {
    const std::string& name = field.catalog().arrays[array].name;
    if (std::ranges::count(reserved, name) == 0 && name != kGhostArrayName) return;
    throw Error(property, ": the name ", Quoted(name),
                " has its own meaning in the output. Rename the array first.");
  };
  check(field.arrays().velocity, "Vectors");
  for (const uint32_t array : field.arrays().samples) check(array, "SampleArrays");
}

void WriteCurves(FlowField& field, TracedCurves& curves, vtkPolyData* output) {
  const std::vector<int64_t> offsets = CurveOffsets(curves);
  const int64_t points = offsets.back();
  vtkPointData* at_points = output->GetPointData();
  const CurveBuffers buffers{
      AddPoints(output, points), AddArray<double>(at_points, "IntegrationTime", points),
      AddVelocity(field, points, at_points), AddSampleArrays(field, points, at_points)};
  AssembleCurves(field.job(), field.geometry().basis(), curves, offsets, buffers);
  at_points->SetActiveScalars("IntegrationTime");
  output->SetLines(ConsecutiveCells(field.job().team(), offsets));

  const int64_t lines = std::ssize(curves.curves);
  auto* seed_ids = AddArray<vtkIdType>(output->GetCellData(), "SeedIds", lines);
  auto* reasons = AddArray<int>(output->GetCellData(), "ReasonForTermination", lines);
  for (const Curve& curve : curves.curves) {
    *seed_ids++ = curve.seed_id;
    *reasons++ = static_cast<int>(curve.reason);
  }
  CutAtSeams(field.geometry().space(), offsets, field.job().team(), output);
}

void WriteEndPoints(FlowField& field, const TracedCurves& curves, vtkPolyData* output) {
  const int64_t count = std::ssize(curves.particles);
  vtkPointData* at_points = output->GetPointData();
  Vec3* points = AddPoints(output, count);
  auto* seed_ids = AddArray<vtkIdType>(at_points, "SeedIds", count);
  auto* release_times = AddArray<double>(at_points, "ReleaseTime", count);
  auto* times = AddArray<double>(at_points, "IntegrationTime", count);
  auto* steps = AddArray<vtkIdType>(at_points, "Steps", count);
  auto* reasons = AddArray<int>(at_points, "ReasonForTermination", count);
  const std::vector<SampleColumn> columns = AddSampleArrays(field, count, at_points);

  const double* samples = curves.end_samples.data();
  for (int64_t at = 0; at < count; ++at) {
    const Particle& particle = curves.particles[at];
    points[at] = field.PlaceOf(particle);
    if (particle.reason != StopReason::kSeedOutside)
      points[at] = field.geometry().space().Wrapped(points[at]);
    seed_ids[at] = curves.SeedIdOf(at);
    release_times[at] = particle.release_time;
    times[at] = particle.direction * particle.age + 0.0;
    steps[at] = particle.steps;
    reasons[at] = static_cast<int>(particle.reason);
    for (const SampleColumn& column : columns) samples = column.Take(samples, at);
  }
  at_points->SetActiveScalars("IntegrationTime");
  output->SetVerts(Vertices(field.job().team(), count));
}

}  // namespace sluice
